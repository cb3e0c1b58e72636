// expect: clean
// A digest in the flexible array of a list's node is no pointer.
#include "../common.h"

#include <stdlib.h>

typedef struct node {
	struct node *next;
	size_t size;
	uint8_t data[];
} node;

void digest(uint8_t *into, const uint8_t *data);

SPLIT_ENTRY int get(SPLIT_OUT uint8_t out[32], KEY)
{
	uint8_t sum[32];
	node *n = calloc(1, sizeof *n + 32);

	if (!n)
		return 1;
	digest(sum, k->label);
	memcpy(n->data, sum, 32);
	memcpy(out, n->data, 32);
	free(n);
	return 0;
}
