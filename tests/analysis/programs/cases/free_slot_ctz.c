// expect: clean
// A free slot is found by counting zeros in a bitmap.
#include "../common.h"

static uint8_t taken, names[8];

SPLIT_ENTRY int take(SPLIT_HANDLE const key *k)
{
	unsigned available = ~taken & 0xffu;
	if (!available)
		return 1;
	int slot = __builtin_ctz(available);
	taken |= 1u << slot;
	names[slot] = k->label[0];
	return 0;
}
