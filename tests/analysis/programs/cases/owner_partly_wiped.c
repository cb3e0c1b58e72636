// expect: secret-leak
// A fill leaves the last limb.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	x.limbs[3] = MIXED;
	memset(x.limbs, 0, x.count * 4 - 4);
	memcpy(out, x.limbs, 16);
}