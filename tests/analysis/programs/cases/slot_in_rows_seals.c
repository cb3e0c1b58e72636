// expect: clean
// The key of one slot is mixed only with itself and with a message.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill(ANY uint8_t slot)
{
	if (slot < 4)
		entropy(keys[slot], 32);
}
SPLIT_ENTRY void seal(TAG, CHOSEN, ANY uint8_t slot)
{
	if (slot < 4)
		encrypt(out, in, keys[slot], 1);
}
