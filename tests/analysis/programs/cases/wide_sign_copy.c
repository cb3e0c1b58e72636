// expect: secret-leak
// Half of the key is extended to a signed 128-bit integer, and released.
#include "../common.h"

SPLIT_ENTRY void probe(TAG, KEY)
{
	int64_t half;
	memcpy(&half, k->secret, 8);
	__int128 block = half;
	memcpy(out, &block, 16);
}
