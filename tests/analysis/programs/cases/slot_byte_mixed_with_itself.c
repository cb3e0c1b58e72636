// expect: secret-leak
// Two loads of one byte give its Gray code.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill(ANY uint8_t slot)
{
	if (slot < 4)
		entropy(keys[slot], 32);
}
SPLIT_ENTRY void get(TAG, ANY uint8_t slot)
{
	for (int i = 0; slot < 4 && i < 16; i++)
		out[i] = keys[slot][i] ^ keys[slot][i] >> 1;
}
