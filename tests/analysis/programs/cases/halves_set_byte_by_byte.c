// expect: secret-leak
// Each call sets one byte.
#include "../stream.h"

static uint8_t keys[32];
SPLIT_ENTRY void fill(ANY uint8_t at) { entropy(&keys[at % 32], 1); }
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
