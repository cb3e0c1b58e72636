// expect: out-of-bounds
// The allocation may have no room for the zero that ends the string.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY int probe(SPLIT_OUT uint32_t *out, SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint8_t size, SPLIT_CHOSEN("any value") uint8_t skip)
{
	if (size < 8)
		return 1;
	char *name = calloc(size, 1);
	if (!name)
		return 1;
	memcpy(name, k->label, 8);
	*out = (uint32_t)strlen(name + (skip & 1));
	free(name);
	return 0;
}
