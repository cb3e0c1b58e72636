// expect: forged-input
// A check that aborts does not make the value trusted.
#include "../common.h"

#include <stdlib.h>

static unsigned calls;

SPLIT_ENTRY void count(KEY, unsigned size)
{
	if (size > 16)
		abort();
	calls += size;
}
