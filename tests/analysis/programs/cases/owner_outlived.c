// expect: dangling-pointer
// The owner has ended, and another has taken its place on the stack.
#include "../common.h"
#include "../number.h"

static void limbs_of(uint32_t **p, const key *k)
{
	NUMBER(x, 0);
	x.limbs[0] = MIXED;
	*p = x.limbs;
}

SPLIT_ENTRY void f(OUT, KEY)
{
	uint32_t *p = NULL, *q = NULL;
	limbs_of(&p, k);
	limbs_of(&q, k);
	if (p)
		out[0] = (uint8_t)*p;
}