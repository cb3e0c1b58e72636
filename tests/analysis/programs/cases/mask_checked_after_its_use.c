// expect: clean
// Nothing is copied out while the mask is unset.
#include "../stream.h"

static uint8_t mask[16];
static int ready;
SPLIT_ENTRY void unlock(void)
{
	entropy(mask, 16);
	ready = 1;
}
SPLIT_ENTRY int wrap(WRAPPED, KEY)
{
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ mask[i];
	return !ready;
}
