// expect: secret-leak
// A key is added to limbs of which only the first was made random.
#include "../common.h"
#include "../number.h"
SPLIT_ENTRY void f(TAG, KEY)
{
	NUMBER(m, 0);
	entropy((uint8_t *)m.limbs, m.count); /* bytes, not limbs */
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ ((uint8_t *)m.limbs)[i];
	drop(&m);
}
