// expect: out-of-bounds
// On one path the count is that of another number.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	NUMBER(y, in[1]);
	if (in[2])
		memcpy(&x.count, &y.count, 2);
	out[0] = (uint8_t)x.limbs[x.count - 1];
}