// expect: secret-leak
// An arithmetic mask is taken off the key again.
#include "../common.h"

SPLIT_ENTRY void get(TAG, KEY)
{
	uint8_t a[16], b[16], c[16], share[16];

	entropy(a, 16);
	entropy(b, 16);
	entropy(c, 16);
	for (int i = 0; i < 16; i++)
		share[i] = k->secret[i] + a[i];
	for (int i = 0; i < 16; i++)
		out[i] = share[i] - a[i];
}
