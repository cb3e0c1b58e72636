// expect: clean
// The path that fails sets neither the key nor the flag.
#include "../stream.h"

static uint8_t kek[32];
static int ready;
SPLIT_ENTRY int unlock(ANY uint8_t mode)
{
	if (mode != 1)
		return -1;
	entropy(kek, 32);
	ready = 1;
	return 0;
}
SPLIT_ENTRY int wrap(WRAPPED, KEY)
{
	if (!ready)
		return -1;
	encrypt(out, k->secret, kek, 1);
	return 0;
}
