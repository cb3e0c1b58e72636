// expect: out-of-bounds
// The count is set to more than was allocated.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	number x;
	clear(&x);
	uint32_t *p = calloc(in[0] + 1, 4);
	if (!p)
		return;
	x.limbs = p;
	x.count = in[0] + 2;
	out[0] = (uint8_t)x.limbs[x.count - 1];
}