// expect: clean
// The loop sets all of a row.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill(ANY uint8_t slot)
{
	uint8_t fresh[32];

	entropy(fresh, 32);
	for (int i = 0; slot < 4 && i < 32; i++)
		keys[slot][i] = fresh[i];
}
SPLIT_ENTRY void seal(TAG, CHOSEN, ANY uint8_t slot)
{
	if (slot < 4)
		encrypt(out, in, keys[slot], 1);
}
