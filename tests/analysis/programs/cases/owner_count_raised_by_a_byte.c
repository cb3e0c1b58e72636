// expect: out-of-bounds
// A store at a varying index reaches the count.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	((uint8_t *)&x)[8 + (in[1] & 3)] = 9;
	if (x.count)
		out[0] = (uint8_t)x.limbs[x.count - 1];
}