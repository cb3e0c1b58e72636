// expect: out-of-bounds
// A consuming entry leaves a length that the destructor trusts.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t d[16];
	size_t n;
} box;

SPLIT_ENTRY void open_box(SPLIT_NEW box *b)
{
	entropy(b->d, 16);
	b->n = 16;
}

void drop(box *b)
{
	memset(b->d, 0, b->n);
}

SPLIT_ENTRY int finish(SPLIT_HANDLE box *b, SPLIT_CHOSEN("any") uint32_t n)
{
	b->n = n;
	return n > 16;
}
