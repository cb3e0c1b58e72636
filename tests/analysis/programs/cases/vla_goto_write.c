// expect: dangling-pointer
// A jump back ends a variable array, which is then written.
#include "../common.h"
#include <stdlib.h>

static void put(uint8_t *p)
{
	uint8_t mine[64] = {0};
	memset(p, 1, 16);
	(void)mine;
}

SPLIT_ENTRY void get(SPLIT_CHOSEN("any") uint8_t n)
{
	uint8_t *p = 0;
again:
	if (p) {
		put(p);
		return;
	}
	uint8_t v[n + 16];
	p = v;
	goto again;
}
