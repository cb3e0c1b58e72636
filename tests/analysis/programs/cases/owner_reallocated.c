// expect: unsupported
// A key moves with the limbs.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	memcpy(x.limbs, k->secret, 16);
	uint32_t *p = realloc(x.limbs, 64);
	if (p)
		memcpy(out, p, 16);
}