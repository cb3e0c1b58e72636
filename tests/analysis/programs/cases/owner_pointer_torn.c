// expect: unsupported
// The pointer's first byte is overwritten.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	*(uint8_t *)&x = in[1];
	out[0] = (uint8_t)x.limbs[0];
}