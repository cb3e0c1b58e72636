// expect: clean
// The two masks are from different halves.
#include "../stream.h"

SPLIT_ENTRY void get(TAG, KEY, ANY uint8_t a, ANY uint8_t b)
{
	uint8_t mask[64];
	entropy(mask, 64);
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ mask[a % 16 + i] ^ mask[32 + b % 16 + i];
}
