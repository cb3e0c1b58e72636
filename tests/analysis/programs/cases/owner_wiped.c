// expect: clean
// A fill of the whole array replaces its secret.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	x.limbs[1] = MIXED;
	memset(x.limbs, 0, x.count * 4);
	memcpy(out, x.limbs, 16);
}