// expect: secret-leak
// Whether the TA hangs tells how an address compares with the host's number.
#include "../common.h"

SPLIT_ENTRY void check_window(KEY, uint64_t limit)
{
	if ((uintptr_t)k->label > limit)
		for (;;) {
		}
}
