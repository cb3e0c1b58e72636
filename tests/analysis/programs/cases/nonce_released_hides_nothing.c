// expect: secret-leak
// The host gets the nonce, and the other key may be zero.
#include "../stream.h"

static uint8_t wrapping[32];
SPLIT_ENTRY void unlock(void) { entropy(wrapping, 32); }
SPLIT_ENTRY void wrap(WRAPPED, SPLIT_RELEASE("a nonce") uint32_t *nonce, KEY)
{
	entropy((uint8_t *)nonce, 4);
	encrypt(out, k->secret, wrapping, *nonce);
}
