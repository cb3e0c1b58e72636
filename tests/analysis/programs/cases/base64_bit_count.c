// expect: clean
// The usual accumulator of base64: `bits` stays below 14.
#include <split.h>
#include <stdint.h>
#include <string.h>

SPLIT_ENTRY uint32_t decode(SPLIT_IN SPLIT_LEN(n, 64) const uint8_t *in,
			    size_t n)
{
	uint32_t acc = 0, sum = 0;
	unsigned bits = 0;
	for (size_t i = 0; i < n; i++) {
		acc = acc << 6 | (in[i] & 63);
		bits += 6;
		if (bits >= 8) {
			bits -= 8;
			sum += (acc >> bits) & 255;
		}
	}
	return sum;
}
