// expect: out-of-bounds
// `at` can be 8.
#include <split.h>
#include <stdint.h>
#include <string.h>

SPLIT_ENTRY uint32_t walk(SPLIT_CHOSEN("any value") uint32_t n)
{
	static const uint8_t table[8] = {1, 2};
	uint32_t sum = 0;
	int at = 0;
	for (uint32_t i = 0; i < n; i++) {
		at += 3;
		if (at > 8)
			at -= 8;
		sum += table[at];
	}
	return sum;
}
