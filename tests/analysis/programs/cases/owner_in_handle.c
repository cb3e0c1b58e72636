// expect: clean
// A handle keeps a number that one call grows and another reads.
#include "../common.h"
#include "../number.h"

typedef struct {
	number total;
} tally;
SPLIT_ENTRY void start(SPLIT_NEW tally *t)
{
	clear(&t->total);
}
SPLIT_ENTRY int widen(SPLIT_HANDLE tally *t, CHOSEN)
{
	return grow(&t->total, in[0]);
}

SPLIT_ENTRY void f(OUT, SPLIT_HANDLE const tally *t, CHOSEN)
{
	if (in[0] < t->total.count)
		out[0] = (uint8_t)t->total.limbs[in[0]];
}