// expect: secret-leak
// A call that was remembered for public numbers gets a secret one.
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
	if (!a.count)
		return;
	a.limbs[0] = MIXED;
	if (!multiply(&x, &a, &b) && x.count)
		out[0] = (uint8_t)x.limbs[0];
}