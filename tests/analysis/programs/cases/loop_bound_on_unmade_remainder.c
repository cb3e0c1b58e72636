// expect: out-of-bounds
// A remainder that is computed only for a width other than zero is taken to show that the width is not zero.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

SPLIT_ENTRY void probe(OUT, KEY, ANY uint32_t n, ANY uint32_t total, ANY uint8_t width)
{
	uint32_t filled = 0;
	if (width > 16)
		return;
	if (width && total % width > 3)
		out[1] = 1;
	for (uint32_t i = 0; i < n; i++) {
		if (i > 3 && width && filled < total % width)
			filled++;
		if (i > 100)
			out[0] = k->note[width - 1];
	}
	out[2] = (uint8_t)filled;
}
