// expect: dangling-pointer
// A span leads to a copy of the key in a function that has returned, and the
// external's output is public.
#include "../common.h"

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void gather(uint8_t *out, span part);

static span secret_of(const key *k)
{
	uint8_t copy[16];

	memcpy(copy, k->secret, 16);
	return (span){copy, 16};
}

SPLIT_ENTRY void get(OUT, KEY)
{
	gather(out, secret_of(k));
}
