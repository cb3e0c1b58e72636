// expect: secret-leak
// A key is xored with the zero limbs of a number that holds another secret
// further up.
#include "../common.h"
#include "../number.h"
SPLIT_ENTRY void f(TAG, KEY)
{
	NUMBER(y, 4);
	entropy((uint8_t *)(y.limbs + 4), 16);
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ ((uint8_t *)y.limbs)[i];
	drop(&y);
}
