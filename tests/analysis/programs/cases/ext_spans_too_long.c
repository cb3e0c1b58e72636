// expect: out-of-bounds
// The second of several spans is a byte longer than its buffer.
#include "../common.h"

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void gather(uint8_t *out, const span *parts, size_t count);

SPLIT_ENTRY void get(OUT, KEY, CHOSEN, uint8_t size)
{
	span parts[3] = {{in, 16}, {k->label, size}};

	if (size <= 17)
		gather(out, parts, 2);
}
