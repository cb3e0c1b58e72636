// expect: out-of-bounds
// A table is read first for a small index and then for any, and the large entries overrun.
#include "../common.h"

static const uint8_t sizes[8] = {4, 8, 12, 16, 20, 24, 28, 32};

SPLIT_ENTRY int probe(SPLIT_OUT uint8_t out[32], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint8_t type)
{
	uint8_t reply[16] = {0};
	if (type >= 8)
		return 1;
	if (type < 4)
		memcpy(reply, k->label, sizes[type]);
	memcpy(out, reply, sizes[type]);
	return 0;
}
