// expect: secret-leak
// Before `unlock`, the mask is zeros and the key is released unchanged.
#include "../common.h"

static uint8_t kek[16];
SPLIT_ENTRY void unlock(void)
{
	entropy(kek, 16);
}
SPLIT_ENTRY void wrap(SPLIT_RELEASE("a wrapped key") uint8_t out[16],
		      SPLIT_HANDLE const key *k)
{
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ kek[i];
}
