// expect: secret-leak
// A secret decides whether the TA halts in an endless loop.
#include "../common.h"

SPLIT_TIMING_OK("the time of one comparison does not matter") static void check(uint8_t a, uint8_t b)
{
	if (a == b)
		for (;;) {
		}
}

SPLIT_ENTRY void probe(SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint8_t at, SPLIT_CHOSEN("any value") uint8_t guess)
{
	check(k->secret[at & 15], guess);
}
