// expect: clean
// A declared global is replaced by what is computed from it.
#include "../stream.h"

static SPLIT_SECRET uint8_t chain[32];
SPLIT_ENTRY void start(void) { entropy(chain, 32); }
SPLIT_ENTRY void seal(TAG, CHOSEN)
{
	uint8_t zeros[16] = {0}, next[32];

	encrypt(out, in, chain, 0);
	encrypt(next, zeros, chain, 1);
	encrypt(next + 16, zeros, chain, 2);
	memcpy(chain, next, 32);
}
