// expect: clean
// An index is kept within a ring by a remainder alone, in a global and in a loop.
#include "../common.h"

static uint8_t ring[6];
static uint32_t next;

SPLIT_ENTRY void put(SPLIT_CHOSEN("any") uint8_t byte)
{
	ring[next] = byte;
	next = (next + 1) % 6;
}

SPLIT_ENTRY void fold(OUT, SPLIT_CHOSEN("any") uint32_t turns)
{
	for (size_t at = 0; turns; turns--, at = (at + 1) & 15)
		out[at]++;
}
