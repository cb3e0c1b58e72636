// expect: secret-leak
// The host finds the key's address by bisection.
#include "../common.h"

SPLIT_ENTRY uint8_t probe(SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint64_t limit)
{
	return (uintptr_t)k < limit;
}
