// expect: out-of-bounds
// An external that returns a large struct writes 32 bytes to a buffer of 16.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t b[32];
} block;

block next(uint8_t *state);

SPLIT_ENTRY void get(OUT)
{
	next(out);
}
