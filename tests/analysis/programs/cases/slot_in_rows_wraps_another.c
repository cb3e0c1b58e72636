// expect: secret-leak
// The slot that wraps may be empty.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill(ANY uint8_t slot)
{
	if (slot < 4)
		entropy(keys[slot], 32);
}
SPLIT_ENTRY void wrap(WRAPPED, ANY uint8_t slot, ANY uint8_t by)
{
	if (slot < 4 && by < 4)
		encrypt(out, keys[slot], keys[by], 1);
}
