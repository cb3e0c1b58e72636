// expect: clean
// A waiver of the statement that picks a struct covers a callee's uses of its members.
#include "../common.h"

typedef struct { uint8_t x[4], y[4]; } point;

static const point table[2] = {{{1}, {2}}, {{3}, {4}}};

static void add(uint8_t out[4], const point *p)
{
	for (int i = 0; i < 4; i++)
		out[i] = (uint8_t)(p->x[i] + p->y[i]);
}

SPLIT_ENTRY void pick(OUT, SPLIT_CHOSEN("any") uint8_t i)
{
	SPLIT_BOUNDS_OK("a test")
	add(out, &table[i]);
}
