// expect: clean
// An external returns a digest by value.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t b[32];
} block;

block hash(const uint8_t *p);

SPLIT_ENTRY void get(TAG, KEY)
{
	block d = hash(k->secret);
	memcpy(out, d.b, 16);
}
