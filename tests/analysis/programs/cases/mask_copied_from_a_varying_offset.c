// expect: secret-leak
// With an offset of zero, the two masks are one.
#include "../stream.h"

SPLIT_ENTRY void get(TAG, KEY, ANY uint8_t from)
{
	uint8_t mask[32], copy[16];
	entropy(mask, 32);
	memcpy(copy, mask + from % 16, 16);
	for (int i = 0; i < 16; i++)
		out[i] = (k->secret[i] ^ copy[i]) ^ mask[i];
}
