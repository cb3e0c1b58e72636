// expect: secret-leak
// A loop that ends early leaves the second half empty.
#include "../stream.h"

static uint8_t keys[32];
SPLIT_ENTRY void fill(ANY size_t size)
{
	uint8_t fresh[32];

	entropy(fresh, 32);
	for (size_t i = 0; i < size && i < 32; i++)
		keys[i] = fresh[i];
}
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = keys[i] ^ keys[16 + i];
}
