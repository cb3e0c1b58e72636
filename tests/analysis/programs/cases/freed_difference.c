// expect: out-of-bounds
// A length is taken from two addresses after their block was freed.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY int probe(SPLIT_OUT uint8_t out[32], KEY)
{
	uint8_t *block = malloc(32);
	if (!block)
		return 1;
	uintptr_t start = (uintptr_t)block, end = (uintptr_t)(block + 32);
	free(block);
	memcpy(out, k->label, end - start);
	return 0;
}
