// expect: clean
// The first call draws the key.
#include "../stream.h"

static uint8_t kek[32];
static int ready;
SPLIT_ENTRY int wrap(WRAPPED, KEY)
{
	if (!ready) {
		entropy(kek, 32);
		ready = 1;
	}
	encrypt(out, k->secret, kek, 1);
	return 0;
}
