// expect: secret-leak
// The addresses of two freed blocks are taken to be equal.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY void probe(OUT, KEY)
{
	uint8_t *a = malloc(8), *b = malloc(8);
	if (!a || !b)
		abort();
	uintptr_t x = (uintptr_t)a, y = (uintptr_t)b;
	free(a);
	free(b);
	if (x != y)
		memcpy(out, k->secret, 16);
}
