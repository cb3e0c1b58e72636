// expect: clean
// Both halves are set and wiped at once.
#include "../stream.h"

static uint8_t keys[32];
SPLIT_ENTRY void fill(void)
{
	entropy(keys, 16);
	entropy(keys + 16, 16);
}
SPLIT_ENTRY void forget(void) { memset(keys, 0, 32); }
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
