// expect: secret-leak
// An external gets a pointer to the key in a struct passed by value.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void gather(uint8_t *out, span v);

SPLIT_ENTRY void get(OUT, KEY)
{
	gather(out, (span){k->secret, 16});
}
