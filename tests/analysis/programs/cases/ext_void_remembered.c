// expect: secret-leak
// A call that is worth remembering fills the bytes, which are typed later.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

static void probe(uint64_t words[2], uint8_t scratch[256])
{
	for (size_t i = 0; i < 4096; i++)
		scratch[i % 256] = (uint8_t)i;
	describe(words);
}

SPLIT_ENTRY uint64_t get(void)
{
	uint64_t first[2];
	uint64_t second[2];
	uint64_t third[2];
	uint8_t scratch[256];

	probe(first, scratch);
	probe(second, scratch);
	probe(third, scratch);
	const device *d = (const device *)third;

	return (uintptr_t)d->registers;
}
