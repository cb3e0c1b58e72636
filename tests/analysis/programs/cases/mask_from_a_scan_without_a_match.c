// expect: secret-leak
// No row is selected, so the mask is zero.
#include "../stream.h"

static uint8_t keys[4][16];
SPLIT_ENTRY void fill(void) { entropy((uint8_t *)keys, sizeof(keys)); }
SPLIT_ENTRY void wrap(WRAPPED, ANY uint8_t by)
{
	uint8_t mask[16] = {0};

	for (int row = 1; row < 4; row++)
		for (int i = 0; i < 16; i++)
			mask[i] |= keys[row][i] & -(row == by);
	for (int i = 0; i < 16; i++)
		out[i] = keys[0][i] ^ mask[i];
}
