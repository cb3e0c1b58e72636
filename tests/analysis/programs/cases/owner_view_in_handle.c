// expect: dangling-pointer
// A handle keeps a second pointer to the limbs, which a later call replaces.
#include "../common.h"
#include "../number.h"

typedef struct {
	number total;
	uint32_t *first;
} tally;
SPLIT_ENTRY void start(SPLIT_NEW tally *t)
{
	clear(&t->total);
	if (!grow(&t->total, 1))
		t->first = t->total.limbs;
}

SPLIT_ENTRY void f(OUT, SPLIT_HANDLE tally *t)
{
	if (t->first && !grow(&t->total, 9))
		out[0] = (uint8_t)*t->first;
}