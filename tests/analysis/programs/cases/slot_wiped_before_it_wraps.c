// expect: secret-leak
// The same slot is another key after a store.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill(ANY uint8_t slot, ANY uint8_t size) { entropy(keys[slot % 4], size % 33); }
SPLIT_ENTRY void take(WRAPPED, ANY uint8_t slot)
{
	uint8_t old[32];

	memcpy(old, keys[slot % 4], 32);
	memset(keys[slot % 4], 0, 32);
	encrypt(out, old, keys[slot % 4], 1);
}
