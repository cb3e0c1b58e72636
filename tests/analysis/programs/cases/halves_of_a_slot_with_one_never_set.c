// expect: secret-leak
// Nothing sets the second half of a row.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill(ANY uint8_t slot) { entropy(keys[slot % 4], 16); }
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[0][i] ^ keys[0][16 + i];
}
