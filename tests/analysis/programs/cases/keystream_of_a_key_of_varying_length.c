// expect: clean
// The cipher mixes every byte of the key with all that are set.
#include "../stream.h"

static uint8_t secret[32];
SPLIT_ENTRY void fill(ANY size_t size)
{
	if (size >= 16 && size <= 32)
		entropy(secret, size);
}
SPLIT_ENTRY void seal(TAG, CHOSEN) { encrypt(out, in, secret, 1); }
