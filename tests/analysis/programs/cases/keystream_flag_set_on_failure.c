// expect: secret-leak
// The flag goes on even when the key is not drawn.
#include "../stream.h"

static uint8_t kek[32];
static int ready;
SPLIT_ENTRY void unlock(ANY uint8_t mode)
{
	if (mode == 1)
		entropy(kek, 32);
	ready = 1;
}
SPLIT_ENTRY int wrap(WRAPPED, KEY)
{
	if (!ready)
		return -1;
	encrypt(out, k->secret, kek, 1);
	return 0;
}
