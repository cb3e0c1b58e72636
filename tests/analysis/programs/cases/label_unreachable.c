// expect: unsupported
// A label named unreachable hides a reachable builtin.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY uint8_t get(KEY, SPLIT_CHOSEN("any") uint8_t i)
{
	if (i > 15)
		goto unreachable;
	return k->label[i];
unreachable:
	__builtin_unreachable();
}
