// expect: secret-leak
// An external gets an address as a number.
#include "../common.h"

uint64_t swap(uintptr_t number);

SPLIT_ENTRY uint64_t get(KEY)
{
	return swap((uintptr_t)k->label);
}
