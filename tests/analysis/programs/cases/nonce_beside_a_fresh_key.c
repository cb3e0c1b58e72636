// expect: clean
// Of one draw, only the nonce is handed out.
#include "../stream.h"

static void draw(uint8_t *to, size_t size) { entropy(to, size); }
SPLIT_ENTRY void wrap(WRAPPED, SPLIT_RELEASE("a nonce") uint32_t *nonce, KEY)
{
	uint8_t fresh[36];

	draw(fresh, 36);
	memcpy(nonce, fresh + 32, 4);
	encrypt(out, k->secret, fresh, *nonce);
}
