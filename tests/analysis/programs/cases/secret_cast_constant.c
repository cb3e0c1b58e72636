// expect: secret-leak
// A built-in key is put in a secret field of a struct laid over the output.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t id[8];
	SPLIT_SECRET uint8_t k[8];
} rec;

SPLIT_ENTRY void get(OUT, KEY)
{
	rec *r = (rec *)out;
	memcpy(r->k, "hunter22", 8);
}
