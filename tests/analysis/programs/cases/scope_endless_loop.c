// expect: dangling-pointer
// A pointer to the last iteration's block is used in the next.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[1], SPLIT_HANDLE const key *k)
{
	uint8_t *previous = NULL;
	int i = 0;
	for (;;) {
		uint8_t block[16];
		memcpy(block, k->label + i, 8);
		if (previous)
			out[0] = previous[0];
		previous = block;
		if (++i == 2)
			break;
	}
}
