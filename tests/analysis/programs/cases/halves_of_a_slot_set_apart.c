// expect: secret-leak
// Each half of a row has an entry of its own.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill_key(ANY uint8_t slot) { entropy(keys[slot % 4], 16); }
SPLIT_ENTRY void fill_mask(ANY uint8_t slot) { entropy(keys[slot % 4] + 16, 16); }
SPLIT_ENTRY void wrap(WRAPPED, ANY uint8_t slot)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[slot % 4][i] ^ keys[slot % 4][16 + i];
}
