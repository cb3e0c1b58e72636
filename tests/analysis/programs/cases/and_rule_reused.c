// expect: out-of-bounds
// Flags are tested first for a small index and then for any, and the index is never bounded.
#include "../common.h"

SPLIT_ENTRY int probe(SPLIT_OUT uint8_t out[2], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint8_t index)
{
	if (index < 16 && (index & 5) == 1)
		out[1] = 1;
	if ((index & 5) == 4)
		out[0] = k->label[index];
	return 0;
}
