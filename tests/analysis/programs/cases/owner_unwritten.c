// expect: secret-leak
// Nothing has written the limbs.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	number x;
	clear(&x);
	uint32_t *p = malloc(16);
	if (!p)
		return;
	x.count = 4;
	x.limbs = p;
	memcpy(out, x.limbs, 16);
}