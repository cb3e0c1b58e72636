// expect: secret-leak
// Three shares are put together again.
#include "../common.h"

SPLIT_ENTRY void get(TAG, KEY)
{
	uint8_t s[3][16];

	entropy(s[0], 16);
	entropy(s[1], 16);
	for (int i = 0; i < 16; i++)
		s[2][i] = k->secret[i] ^ s[0][i] ^ s[1][i];
	for (int i = 0; i < 16; i++)
		out[i] = s[0][i] ^ s[1][i] ^ s[2][i];
}
