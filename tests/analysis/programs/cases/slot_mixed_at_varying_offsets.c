// expect: clean
// All these bytes are of one key.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill(ANY uint8_t slot)
{
	if (slot < 4)
		entropy(keys[slot], 32);
}
SPLIT_ENTRY void get(TAG, ANY uint8_t slot, ANY uint8_t from)
{
	for (int i = 0; slot < 4 && i < 16; i++)
		out[i] = keys[slot][(from + i) % 16] ^ keys[slot][16 + i];
}
