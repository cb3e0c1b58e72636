// expect: dangling-pointer
// A consuming entry frees what the destructor frees again.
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

SPLIT_ENTRY void finish(SPLIT_HANDLE box *b)
{
	free(b->p);
}
