// expect: secret-leak
// A fill wipes one of two arrays.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	NUMBER(y, in[1]);
	number *z = in[2] ? &x : &y;
	uint32_t *p = in[2] ? x.limbs : y.limbs;
	x.limbs[3] = MIXED;
	memset(p, 0, z->count * 4);
	memcpy(out, x.limbs, 16);
}