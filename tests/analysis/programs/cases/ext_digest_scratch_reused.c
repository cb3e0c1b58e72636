// expect: clean
// A scratch area holds a span in one entry, and a digest in another.
#include "../common.h"

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void digest(uint8_t *into, const uint8_t *data);

static uint64_t scratch[2];

SPLIT_ENTRY size_t measure(void)
{
	span *s = (span *)scratch;

	*s = (span){NULL, 3};
	return s->size;
}

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	uint8_t sum[16];

	digest(sum, in);
	memcpy(scratch, sum, 16);
	memcpy(out, scratch, 16);
}
