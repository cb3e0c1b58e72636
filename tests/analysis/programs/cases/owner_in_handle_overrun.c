// expect: out-of-bounds
// A handle's number may still be empty.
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

SPLIT_ENTRY void f(OUT, SPLIT_HANDLE const tally *t)
{
	out[0] = (uint8_t)t->total.limbs[0];
}