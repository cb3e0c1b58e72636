// expect: secret-leak
// The host chooses how much of the mask is filled, and the rest of the key is
// released unchanged.
#include "../common.h"

SPLIT_ENTRY void wrap(SPLIT_RELEASE("a masked key") uint8_t out[16],
		      SPLIT_HANDLE const key *k,
		      SPLIT_CHOSEN("any value") uint8_t n)
{
	uint8_t mask[16] = {0};
	if (n > 16)
		return;
	entropy(mask, n);
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ mask[i];
}
