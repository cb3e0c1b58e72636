// expect: clean
// The key that wraps is set whenever the nonce is drawn.
#include "../stream.h"

static uint8_t wrapping[32];
static int ready;
SPLIT_ENTRY void unlock(void)
{
	entropy(wrapping, 32);
	ready = 1;
}
SPLIT_ENTRY int wrap(WRAPPED, SPLIT_RELEASE("a nonce") uint32_t *nonce, KEY)
{
	if (!ready)
		return 1;
	entropy((uint8_t *)nonce, 4);
	encrypt(out, k->secret, wrapping, *nonce);
	return 0;
}
