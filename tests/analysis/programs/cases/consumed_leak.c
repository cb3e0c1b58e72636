// expect: secret-leak
// A consuming entry leaves the key where the destructor logs from.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t name[16], d[16];
} box;

static uint8_t last[16];

SPLIT_ENTRY void open_box(SPLIT_NEW box *b, CHOSEN)
{
	memcpy(b->name, in, 16);
	entropy(b->d, 16);
}

SPLIT_ENTRY void finish(SPLIT_HANDLE box *b)
{
	memcpy(b->name, b->d, 16);
}

void drop(box *b)
{
	memcpy(last, b->name, 16);
}

SPLIT_ENTRY void closed(OUT)
{
	memcpy(out, last, 16);
}
