// expect: forged-input
// The host decides whether a call that goes on is counted.
#include "../common.h"

#include <stdlib.h>

static unsigned calls;

SPLIT_ENTRY void count(KEY, unsigned size)
{
	if (size > 16)
		return;
	calls++;
}
