// expect: secret-leak
// A waived branch on a secret decides a limb.
#include "../common.h"
#include "../number.h"

SPLIT_TIMING_OK("a test") static void mark(number *x, const key *k)
{
	if (MIXED)
		x->limbs[0] = 1;
}

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	mark(&x, k);
	if (x.count)
		out[0] = (uint8_t)x.limbs[0];
}