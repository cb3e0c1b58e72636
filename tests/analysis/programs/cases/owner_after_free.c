// expect: dangling-pointer
// The limbs are read after they are freed.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	free(x.limbs);
	out[0] = (uint8_t)x.limbs[0];
}