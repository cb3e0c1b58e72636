// expect: secret-leak
// A declaration does not make its zeros a key.
#include "../stream.h"

static SPLIT_SECRET uint8_t kek[32];
SPLIT_ENTRY void unlock(void)
{
	entropy(kek, 32);
}
SPLIT_ENTRY int wrap(WRAPPED, KEY)
{
	encrypt(out, k->secret, kek, 1);
	return 0;
}
