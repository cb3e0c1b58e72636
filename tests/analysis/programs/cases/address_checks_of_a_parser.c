// expect: clean
// Pointers that stay near their buffer compare by their offsets alone.
#include "../common.h"

SPLIT_ENTRY int parse(OUT, SPLIT_IN SPLIT_LEN(size, 300) const uint8_t *in,
		      size_t size)
{
	const uint8_t *end = in + size;
	uint8_t count = 0;

	for (const uint8_t *p = in; end - p >= 2; count++) {
		const size_t length = (size_t)p[0] << 8 | p[1];

		p += 2;
		if (p + length < p || p + length > end)
			return 1;
		p += length;
	}
	if (out < in + size && in < out + 16)
		return 2;
	memset(out, count, 16);
	return 0;
}
