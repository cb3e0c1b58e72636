// expect: secret-leak
// The key's address is given out modulo primes, as hash buckets.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_OUT uint32_t out[3], SPLIT_HANDLE const key *k)
{
	out[0] = (uintptr_t)k % 4093;
	out[1] = (uintptr_t)k % 4091;
	out[2] = (uintptr_t)k % 4079;
}
