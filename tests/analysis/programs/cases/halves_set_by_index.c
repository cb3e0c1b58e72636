// expect: secret-leak
// The host chooses which half is set.
#include "../stream.h"

static uint8_t keys[32];
SPLIT_ENTRY void fill(ANY uint8_t half)
{
	if (half < 2)
		entropy(keys + 16 * half, 16);
}
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
