// expect: unsupported
// The two outcomes of `realloc` cannot be kept apart in an owner.
#include "../common.h"
#include "../number.h"
static int rg(number *x, size_t n)
{
	if (n <= x->count)
		return 0;
	uint32_t *q = realloc(x->limbs, n * 4);
	if (!q)
		return 1;
	x->limbs = q;
	x->count = n;
	return 0;
}
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	number x;
	clear(&x);
	if (!rg(&x, 4) && !rg(&x, in[0]))
		x.limbs[3] = 1;
	drop(&x);
}
