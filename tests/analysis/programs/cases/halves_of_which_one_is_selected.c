// expect: secret-leak
// The host may choose zero for the second half.
#include "../stream.h"

static uint8_t keys[32];
SPLIT_ENTRY void fill(void) { entropy(keys, 32); }
SPLIT_ENTRY void wrap(WRAPPED, ANY uint8_t masked)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ (masked ? keys[16 + i] : 0);
}
