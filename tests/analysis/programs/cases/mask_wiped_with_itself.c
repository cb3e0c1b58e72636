// expect: secret-leak
// A byte that is added to itself is zero.
#include "../stream.h"

typedef struct {
	uint8_t mask[16];
} session;

SPLIT_ENTRY void start(SPLIT_NEW session *s) { entropy(s->mask, 16); }
SPLIT_ENTRY void lock(SPLIT_HANDLE session *s, ANY uint8_t keep)
{
	for (int i = 0; i < 16; i++)
		s->mask[i] ^= s->mask[i];
}
SPLIT_ENTRY void wrap(WRAPPED, KEY, SPLIT_HANDLE const session *s)
{
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ s->mask[i];
}
