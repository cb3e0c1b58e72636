// expect: out-of-bounds
// A mask that is computed only for a small size is taken to show that the size is small.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[32], KEY, ANY uint32_t n, ANY uint32_t size)
{
	uint32_t filled = 0;
	if (size > 32)
		return;
	if (size < 16 && (size | 5) > 8)
		out[1] = 1;
	for (uint32_t i = 0; i < n; i++) {
		if (i > 3 && size < 16 && filled < (size | 5))
			filled++;
		if (i > 100)
			memcpy(out, k->label, size);
	}
}
