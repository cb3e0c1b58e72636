// expect: out-of-bounds
// The count grows, and the array does not.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	x.count++;
	out[0] = (uint8_t)x.limbs[x.count - 1];
}