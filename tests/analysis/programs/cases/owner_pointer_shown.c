// expect: secret-leak
// The pointer's first byte is an address, and no limb.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	memcpy(out, &x, 1);
}