// expect: secret-leak
// A short wipe clears only the first half.
#include "../stream.h"

static uint8_t keys[32];
SPLIT_ENTRY void fill(void) { entropy(keys, 32); }
SPLIT_ENTRY void forget(ANY size_t size)
{
	if (size <= 32)
		memset(keys, 0, size);
}
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
