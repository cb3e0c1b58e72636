// expect: secret-leak
// With equal offsets, the mask is added and taken off.
#include "../stream.h"

SPLIT_ENTRY void get(TAG, KEY, ANY uint8_t a, ANY uint8_t b)
{
	uint8_t mask[32];
	entropy(mask, 32);
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] + mask[a % 16 + i] - mask[b % 16 + i];
}
