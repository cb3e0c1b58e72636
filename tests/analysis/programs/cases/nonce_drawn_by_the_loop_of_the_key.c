// expect: clean
// Only the last bytes that the loop draws are handed out.
#include "../stream.h"

SPLIT_ENTRY void wrap(WRAPPED, SPLIT_RELEASE("a nonce") uint32_t *nonce, KEY)
{
	uint8_t fresh[36];

	for (int i = 0; i < 36; i++)
		entropy(&fresh[i], 1);
	memcpy(nonce, fresh + 32, 4);
	encrypt(out, k->secret, fresh, *nonce);
}
