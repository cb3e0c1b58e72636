// expect: secret-leak
// An external that read a secret fills bytes, which are then typed and released
// with their pointer.
#include "../common.h"

typedef struct {
	uint64_t tag;
	void *context;
} signature;

void sign(void *into, const uint8_t *key);

SPLIT_ENTRY void get(TAG, KEY)
{
	uint64_t words[2];

	sign(words, k->secret);
	const signature *s = (const signature *)words;

	memcpy(out, s, sizeof *s);
}
