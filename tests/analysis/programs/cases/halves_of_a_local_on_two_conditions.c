// expect: secret-leak
// The two fills have conditions of their own.
#include "../stream.h"

SPLIT_ENTRY void wrap(WRAPPED, ANY uint8_t first, ANY uint8_t second)
{
	SPLIT_SECRET uint8_t keys[32] = {0};

	if (first)
		entropy(keys, 16);
	if (second)
		entropy(keys + 16, 16);
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
