// expect: dangling-pointer
// A pointer to the limbs is used after they have moved.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	uint32_t *p = x.limbs;
	if (!grow(&x, in[1]))
		out[0] = (uint8_t)*p;
}