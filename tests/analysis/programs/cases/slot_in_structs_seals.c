// expect: clean
// The key of one slot is mixed only with itself and with a message.
#include "../stream.h"

static struct {
	uint32_t uses;
	uint8_t bytes[32];
} keys[4];
SPLIT_ENTRY void fill(ANY uint8_t slot)
{
	if (slot < 4)
		entropy(keys[slot].bytes, 32);
}
SPLIT_ENTRY void seal(TAG, CHOSEN, ANY uint8_t slot)
{
	if (slot < 4)
		encrypt(out, in, keys[slot].bytes, 1);
}
