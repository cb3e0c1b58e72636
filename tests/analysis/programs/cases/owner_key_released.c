// expect: secret-leak
// A key that passed through the limbs is still a plain copy.
#include "../common.h"
#include "../number.h"

SPLIT_ENTRY void f(TAG, KEY, CHOSEN)
{
	NUMBER(x, in[0]);
	memcpy(x.limbs, k->secret, 16);
	if (!grow(&x, in[1]))
		memcpy(out, x.limbs, 16);
}