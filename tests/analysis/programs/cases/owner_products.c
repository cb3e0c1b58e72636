// expect: clean
// Numbers grow by the host's choice, again and again, and each is its own
// operand.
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
	for (int i = 0; i < in[3]; i++)
		if (multiply(&a, &x, &x) || multiply(&x, &x, &a))
			return;
	if (x.count)
		out[0] = (uint8_t)x.limbs[x.count - 1];
	drop(&x);
	drop(&a);
	drop(&b);
}