// expect: out-of-bounds
// A 128-bit product is reduced by a modulus that may be zero.
#include "../common.h"

SPLIT_ENTRY uint64_t probe(SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint64_t a, SPLIT_CHOSEN("any value") uint64_t modulus)
{
	return (uint64_t)((unsigned __int128)a * k->label[0] % modulus);
}
