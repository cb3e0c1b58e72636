// expect: secret-leak
// The two fills have lengths of their own.
#include "../stream.h"

SPLIT_ENTRY void wrap(WRAPPED, ANY uint8_t first, ANY uint8_t second)
{
	SPLIT_SECRET uint8_t keys[32] = {0};

	entropy(keys, first % 17);
	entropy(keys + 16, second % 17);
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
