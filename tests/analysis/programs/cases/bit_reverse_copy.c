// expect: secret-leak
// The key is released with the bits of each word reversed.
#include "../common.h"

#include <arm_acle.h>

SPLIT_ENTRY void probe(SPLIT_RELEASE("a tag") uint32_t out[4], SPLIT_HANDLE const key *k)
{
	memcpy(out, k->secret, 16);
	for (int i = 0; i < 4; i++)
		out[i] = __rbit(out[i]);
}
