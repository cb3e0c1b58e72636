// expect: out-of-bounds
// A span starts at an unchecked offset from the label, so an external copies
// the key.
#include "../common.h"

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void gather(uint8_t *out, span part);

SPLIT_ENTRY void get(OUT, KEY, uint8_t offset)
{
	gather(out, (span){k->label + offset, 16});
}
