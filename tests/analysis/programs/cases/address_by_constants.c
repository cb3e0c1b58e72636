// expect: secret-leak
// Comparisons with constants give the number of the page that a buffer is in.
#include "../common.h"

SPLIT_ENTRY uint32_t page(SPLIT_HANDLE key *k)
{
	uint32_t count = 0;

	for (uintptr_t at = 0x40000000; at < 0x40400000; at += 4096)
		count += (uintptr_t)k->label >= at;
	k->note[0] = (uint8_t)count;
	return count;
}
