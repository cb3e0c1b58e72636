// expect: out-of-bounds
// A loop's counter bounds a string's length, which is taken to be the whole.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

SPLIT_ENTRY void probe(OUT, KEY, ANY size_t n)
{
	for (size_t i = 0; i < n; i++) {
		size_t size = strnlen("firmware", i);
		if (n > 100 && i > 5)
			out[0] = k->label[23 - size];
	}
}
