// expect: secret-leak
// A waived branch on a secret decides the count.
#include "../common.h"
#include "../number.h"

SPLIT_TIMING_OK("a test") static void mark(number *x, const key *k)
{
	if (MIXED)
		grow(x, 500);
}

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	mark(&x, k);
	out[0] = (uint8_t)x.count;
}