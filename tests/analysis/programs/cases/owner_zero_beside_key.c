// expect: secret-leak
// Two halves lie in two numbers, and one is added to a zero limb of the other.
#include "../common.h"
#include "../number.h"
SPLIT_ENTRY void f(TAG, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	NUMBER(y, in[0]);
	x.limbs[0] = k->secret[0];
	y.limbs[1] = k->secret[1];
	out[0] = (uint8_t)(x.limbs[0] ^ y.limbs[0]);
	drop(&x);
	drop(&y);
}
