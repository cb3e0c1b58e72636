// expect: unsupported
// GCC takes the index before a call that resets it through an alias.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t buf[16];
	size_t used;
} queue;

static queue q;
static queue *current = &q;

static uint8_t flush(uint8_t x)
{
	if (current->used == 16)
		current->used = 0;
	return x;
}

SPLIT_ENTRY void put(SPLIT_CHOSEN("any") uint8_t x)
{
	q.buf[q.used] = flush(x);
	q.used++;
}
