// expect: secret-leak
// What held for a key with itself does not hold for two.
#include "../stream.h"

static uint8_t one[32], other[32];
static void mixed(uint8_t out[16], const uint8_t *text, const uint8_t *secret)
{
	uint8_t own[16], by[32];

	memcpy(own, text, 16);
	memcpy(by, secret, 32);
	encrypt(out, own, by, 1);
}
SPLIT_ENTRY void fill_one(void) { entropy(one, 32); }
SPLIT_ENTRY void fill_other(void) { entropy(other, 32); }
SPLIT_ENTRY void wrap(WRAPPED)
{
	uint8_t text[16], secret[32];

	memcpy(secret, one, 32);
	for (int round = 0; round < 3; round++) {
		memcpy(text, round < 2 ? one : other, 16);
		mixed(out, text, secret);
	}
}
