// expect: secret-leak
// A struct with a secret field is imported whole to the heap and dumped.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t id[8];
	SPLIT_SECRET uint8_t k[8];
} rec;

static rec *r;

SPLIT_ENTRY void put(CHOSEN)
{
	if (!r)
		r = malloc(sizeof *r);
	if (r)
		memcpy(r, in, 16);
}

SPLIT_ENTRY void get(OUT)
{
	if (r)
		memcpy(out, r, 16);
}
