// expect: secret-leak
// Two shares are refreshed and then put together.
#include "../common.h"

SPLIT_ENTRY void get(TAG, KEY)
{
	uint8_t one[16], other[16], fresh[16];

	entropy(other, 16);
	entropy(fresh, 16);
	for (int i = 0; i < 16; i++) {
		one[i] = k->secret[i] ^ other[i] ^ fresh[i];
		other[i] ^= fresh[i];
	}
	for (int i = 0; i < 16; i++)
		out[i] = one[i] ^ other[i];
}
