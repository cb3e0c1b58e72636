// expect: secret-leak
// An external hashes secret limbs.
#include "../common.h"
#include "../number.h"

void hash(const uint32_t *limbs, uint8_t *out);

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	x.limbs[2] = MIXED;
	hash(x.limbs, out);
}