// expect: secret-leak
// The mask that is left may be zeros.
#include "../stream.h"

static uint8_t kek[32];
SPLIT_ENTRY void unlock(void)
{
	entropy(kek, 32);
}
SPLIT_ENTRY void get(TAG, KEY)
{
	uint8_t mask[16];
	entropy(mask, 16);
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ mask[i] ^ kek[i] ^ mask[i];
}
