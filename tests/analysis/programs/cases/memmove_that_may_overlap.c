// expect: clean
// The key moves once.
#include "../common.h"

SPLIT_ENTRY void shift(OUT, KEY, SPLIT_CHOSEN("any size") uint8_t size)
{
	uint8_t work[80] = {0};

	memcpy(work, k->secret, 16);
	memmove(work + 16, work, size % 33);
	memcpy(out, work + 32, 16);
}
