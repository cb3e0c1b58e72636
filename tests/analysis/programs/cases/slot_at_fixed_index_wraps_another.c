// expect: secret-leak
// The second row may be empty while the first is not.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill(ANY uint8_t slot)
{
	if (slot < 4)
		entropy(keys[slot], 32);
}
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[0][i] ^ keys[1][i];
}
