// expect: secret-leak
// The bytes are copied out before the same buffer is given its type.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY int get(OUT)
{
	uint64_t words[2];

	describe(words);
	memcpy(out, words, 16);
	const device *d = (const device *)words;

	return d->registers == NULL;
}
