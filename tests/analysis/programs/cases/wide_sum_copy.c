// expect: secret-leak
// Two halves of the key are put together by a 128-bit sum, and released.
#include "../common.h"

SPLIT_ENTRY void probe(TAG, KEY)
{
	uint64_t half[2];
	memcpy(half, k->secret, 16);
	unsigned __int128 block = ((unsigned __int128)half[1] << 64) + half[0];
	memcpy(out, &block, 16);
}
