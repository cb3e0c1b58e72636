// expect: dangling-pointer
// An external gets the owner, and could follow or free its pointer.
#include "../common.h"
#include "../number.h"

void hash(const number *x, uint8_t *out);

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	x.limbs[2] = MIXED;
	hash(&x, out);
}