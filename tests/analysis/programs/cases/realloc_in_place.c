// expect: secret-leak
// The key is copied out where a block has not moved.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY void probe(OUT, KEY)
{
	uint8_t *old = malloc(32);
	uintptr_t before = (uintptr_t)old;
	if (!old)
		return;
	uint8_t *shrunk = realloc(old, 16);
	if (!shrunk)
		abort();
	if ((uintptr_t)shrunk == before)
		memcpy(out, k->secret, 16);
	free(shrunk);
}
