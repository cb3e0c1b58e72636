// expect: secret-leak
// The key is held in a 128-bit integer and is written out a byte at a time.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_RELEASE("a tag") uint8_t out[16], SPLIT_HANDLE const key *k)
{
	unsigned __int128 block;
	memcpy(&block, k->secret, 16);
	for (int i = 0; i < 16; i++)
		out[i] = (uint8_t)(block >> 8 * i);
}
