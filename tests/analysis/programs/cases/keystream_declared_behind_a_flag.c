// expect: clean
// The flag is on only while the key is set.
#include "../stream.h"

static SPLIT_SECRET uint8_t kek[32];
static int ready;
SPLIT_ENTRY void unlock(void)
{
	entropy(kek, 32);
	ready = 1;
}
SPLIT_ENTRY void lock(void)
{
	memset(kek, 0, 32);
	ready = 0;
}
SPLIT_ENTRY int wrap(WRAPPED, KEY)
{
	if (!ready)
		return -1;
	encrypt(out, k->secret, kek, 1);
	return 0;
}
