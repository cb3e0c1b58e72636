// expect: secret-leak
// Either half may be empty while the other is not.
#include "../stream.h"

static uint8_t keys[32];
SPLIT_ENTRY void fill_key(void) { entropy(keys, 16); }
SPLIT_ENTRY void fill_mask(void) { entropy(keys + 16, 16); }
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
