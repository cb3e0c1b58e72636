// expect: dangling-pointer
// The call that moves the limbs is a remembered one.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	NUMBER(a, in[1]);
	NUMBER(b, in[2]);
	for (int i = 0; i < 4; i++)
		if (multiply(&x, &a, &b))
			return;
	if (!x.count)
		return;
	uint32_t *p = x.limbs;
	if (!multiply(&x, &a, &b))
		out[0] = (uint8_t)*p;
}