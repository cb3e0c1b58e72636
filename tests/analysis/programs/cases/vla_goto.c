// expect: dangling-pointer
// A variable array is used after a jump back.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY void get(OUT, SPLIT_CHOSEN("any") uint8_t n)
{
	uint8_t *p = 0;
again:
	if (p) {
		out[0] = *p;
		return;
	}
	uint8_t v[n + 1];
	v[0] = 1;
	p = v;
	goto again;
}
