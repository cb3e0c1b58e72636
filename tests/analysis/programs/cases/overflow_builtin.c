// expect: clean
// A sum is checked with the overflow builtin.
#include "../common.h"

SPLIT_ENTRY int read_label(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint32_t offset, SPLIT_CHOSEN("any value") uint32_t size)
{
	uint32_t end;
	if (__builtin_add_overflow(offset, size, &end) || end > 16)
		return 1;
	memcpy(out, k->label + offset, size);
	return 0;
}
