// expect: secret-leak
// A range check with a chosen offset finds an address.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY int get(KEY, SPLIT_CHOSEN("any") uint64_t n)
{
	return (uintptr_t)k->label + n < 0x40000000;
}
