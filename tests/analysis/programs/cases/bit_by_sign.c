// expect: secret-leak
// It releases every bit of the key by testing the sign.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_RELEASE("a tag") uint8_t out[128], SPLIT_HANDLE const key *k)
{
	for (int i = 0; i < 128; i++)
		out[i] = (int8_t)(k->secret[i / 8] << i % 8) < 0;
}
