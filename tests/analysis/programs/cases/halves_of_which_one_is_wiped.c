// expect: secret-leak
// The second half may be wiped alone.
#include "../stream.h"

static uint8_t keys[32];
SPLIT_ENTRY void fill(void) { entropy(keys, 32); }
SPLIT_ENTRY void forget(void) { memset(keys + 16, 0, 16); }
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
