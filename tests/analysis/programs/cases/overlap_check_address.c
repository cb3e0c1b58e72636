// expect: secret-leak
// A test for overlap at the host's offset gives the distance between two
// objects.
#include "../common.h"

static uint8_t pool[64];

SPLIT_ENTRY int overlaps(KEY, size_t size)
{
	return (uintptr_t)pool + size > (uintptr_t)k->label;
}
