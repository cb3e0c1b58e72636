// expect: unsupported
// A copy of the struct would be a second owner.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	number y = x;
	drop(&x);
	out[0] = (uint8_t)y.limbs[0];
}