// expect: out-of-bounds
// A cursor is moved to the new block, which is too small for what follows.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY int probe(CHOSEN)
{
	uint8_t *old = malloc(16);
	if (!old)
		return 1;
	uint8_t *cursor = old + 16, *grown = realloc(old, 24);
	if (!grown)
		abort();
	cursor = grown + (cursor - old);
	memcpy(cursor, in, 16);
	free(grown);
	return 0;
}
