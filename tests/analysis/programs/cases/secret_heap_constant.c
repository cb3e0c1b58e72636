// expect: secret-leak
// A built-in key in a secret field on the heap is copied out with its struct.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t id[8];
	SPLIT_SECRET uint8_t k[8];
} rec;

SPLIT_ENTRY int get(OUT)
{
	rec *r = calloc(1, sizeof *r);
	if (!r)
		return 1;
	memcpy(r->k, "hunter22", 8);
	memcpy(out, r, 16);
	free(r);
	return 0;
}
