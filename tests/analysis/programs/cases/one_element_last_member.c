// expect: out-of-bounds
// An array of one element at the end of a table's entry is overrun into the
// next entry.
#include "../common.h"

typedef struct {
	uint8_t locked;
	uint8_t tag[1];
} item;
typedef struct {
	item items[4];
} table;
SPLIT_ENTRY void mk(SPLIT_NEW table *t)
{
	t->items[1].locked = 1;
}
SPLIT_ENTRY void set(SPLIT_HANDLE table *t, CHOSEN)
{
	memcpy(t->items[0].tag, in, 2);
}
