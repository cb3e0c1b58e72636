// expect: clean
// A restore function allocates.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t *p;
	uint32_t n;
} box;

SPLIT_ENTRY int open_box(SPLIT_NEW box *b)
{
	b->p = calloc(1, 16);
	return !b->p;
}

void drop(box *b)
{
	free(b->p);
}

int back(box *b)
{
	if (b->n > 15)
		return 1;
	b->p = calloc(1, 16);
	return !b->p;
}

SPLIT_ENTRY uint8_t get(SPLIT_HANDLE const box *b)
{
	return b->p[b->n];
}
