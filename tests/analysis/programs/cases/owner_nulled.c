// expect: dangling-pointer
// On one path the pointer is null and the count stays.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	if (in[1])
		x.limbs = NULL;
	out[0] = (uint8_t)x.limbs[0];
}