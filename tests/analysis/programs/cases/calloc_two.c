// expect: clean
// Allocates count times size.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY int get(OUT, uint8_t n, uint8_t s)
{
	if (!n || !s)
		return 1;
	uint8_t *p = calloc(n, s);
	if (!p)
		return 1;
	out[0] = p[0];
	free(p);
	return 0;
}
