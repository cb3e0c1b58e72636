// expect: clean
// Spans are null, empty at the end of a buffer, partly filled, or of a checked
// length.
#include "../common.h"

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void gather(uint8_t *out, const span *parts, size_t count);

SPLIT_ENTRY void get(OUT, KEY,
		     SPLIT_CHOSEN("any") SPLIT_LEN(size, 300) const uint8_t *in,
		     size_t size, uint8_t offset)
{
	uint8_t header[32];
	span parts[6];

	if (offset > 16)
		return;
	header[0] = offset;
	parts[0] = (span){in, size};
	parts[1] = (span){k->label + offset, 16 - offset};
	parts[2] = (span){NULL, 0};
	parts[3] = (span){k->label + 16, 0};
	parts[4].base = offset ? header : NULL;
	parts[4].size = 1;
	gather(out, parts, 5);
}
