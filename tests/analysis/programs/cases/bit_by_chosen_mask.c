// expect: secret-leak
// It releases the bit of the key that the host names.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_RELEASE("a tag") uint8_t out[1], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint8_t bit)
{
	out[0] = (k->secret[bit / 8 % 16] & (1u << bit % 8)) != 0;
}
