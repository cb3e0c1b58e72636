// expect: out-of-bounds
// A 128-bit integer is shifted by an amount that nothing checks.
#include "../common.h"

SPLIT_ENTRY uint64_t probe(SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint32_t by)
{
	unsigned __int128 block;
	memcpy(&block, k->label, 16);
	return (uint64_t)(block >> by);
}
