// expect: clean
// The host can stop the TA anyway, and every call that goes on does the same.
#include "../common.h"

#include <stdlib.h>

static unsigned calls;

SPLIT_ENTRY void count(KEY, unsigned size)
{
	if (size > 16)
		abort();
	calls++;
}
