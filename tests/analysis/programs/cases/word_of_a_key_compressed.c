// expect: clean
// A shift spreads two bytes of the key over three, and the product mixes them.
#include "../common.h"

SPLIT_ENTRY void get(SPLIT_RELEASE("a tag") uint16_t *out, KEY)
{
	uint32_t word = k->secret[0] | k->secret[1] << 8;

	*out = (uint64_t)((word << 10) + 1664) * 1290167 >> 32 & 1023;
}
