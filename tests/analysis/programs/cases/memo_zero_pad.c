// expect: secret-leak
// A helper adds ever new constants to a derived key, and at last zero.
#include "../common.h"

typedef struct { uint8_t bytes[32]; } derived;
SPLIT_ENTRY void derive(SPLIT_NEW derived *d) { entropy(d->bytes, 32); scramble(d->bytes, 32); }
static void pad(uint8_t *to, const uint8_t *from, const uint8_t *with)
{
	for (int i = 0; i < 32; i++)
		to[i] = from[i] ^ *with;
}

SPLIT_ENTRY void probe(SPLIT_RELEASE("a tag") uint8_t out[32], SPLIT_HANDLE const derived *d)
{
	for (int n = 8; n >= 0; n--) {
		uint8_t with = (uint8_t)n;
		pad(out, d->bytes, &with);
	}
}
