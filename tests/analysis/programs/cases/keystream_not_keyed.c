// expect: secret-leak
// Before `unlock`, anybody can compute the keystream.
#include "../stream.h"

static uint8_t kek[32];
SPLIT_ENTRY void unlock(void)
{
	entropy(kek, 32);
}
SPLIT_ENTRY int wrap(WRAPPED, KEY)
{
	encrypt(out, k->secret, kek, 1);
	return 0;
}
