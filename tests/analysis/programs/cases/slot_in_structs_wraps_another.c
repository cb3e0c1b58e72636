// expect: secret-leak
// The slot that wraps may be empty.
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
SPLIT_ENTRY void wrap(WRAPPED, ANY uint8_t slot, ANY uint8_t by)
{
	if (slot < 4 && by < 4)
		encrypt(out, keys[slot].bytes, keys[by].bytes, 1);
}
