// expect: secret-leak
// A helper masks the key with a pad, and the pad is taken off again.
#include "../common.h"

static void xor16(uint8_t *to, const uint8_t *a, const uint8_t *b)
{
	for (int i = 0; i < 16; i++)
		to[i] = a[i] ^ b[i];
}

SPLIT_ENTRY void probe(TAG, KEY)
{
	uint8_t pad[16], masked[16];
	entropy(pad, 16);
	for (int round = 0; round < 3; round++)
		xor16(masked, k->secret, pad);
	xor16(out, masked, pad);
}
