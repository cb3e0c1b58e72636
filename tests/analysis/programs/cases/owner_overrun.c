// expect: out-of-bounds
// The index is the count.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	out[0] = (uint8_t)x.limbs[x.count];
}