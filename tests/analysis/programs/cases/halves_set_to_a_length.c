// expect: secret-leak
// A short fill leaves the second half empty.
#include "../stream.h"

static uint8_t keys[32];
SPLIT_ENTRY void fill(ANY size_t size)
{
	if (size <= 32)
		entropy(keys, size);
}
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
