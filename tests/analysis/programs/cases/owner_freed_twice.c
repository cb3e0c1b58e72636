// expect: dangling-pointer
// The limbs are freed twice.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	uint32_t *p = x.limbs;
	drop(&x);
	free(p);
}