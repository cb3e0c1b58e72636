// expect: secret-leak
// With any other mode, the mask is zeros and the key is released unchanged.
#include "../common.h"

SPLIT_ENTRY void wrap(SPLIT_RELEASE("a masked key") uint8_t out[16],
		      SPLIT_HANDLE const key *k,
		      SPLIT_CHOSEN("any value") uint8_t mode)
{
	uint8_t mask[16] = {0};
	if (mode == 1)
		entropy(mask, 16);
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ mask[i];
}
