// expect: out-of-bounds
// The host's length in a span lets an external read on into the key.
#include "../common.h"

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void gather(uint8_t *out, span part);

SPLIT_ENTRY void get(OUT, KEY, uint8_t size)
{
	if (size <= 32)
		gather(out, (span){k->label, size});
}
