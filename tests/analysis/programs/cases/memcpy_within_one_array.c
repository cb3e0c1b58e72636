// expect: clean
// The two ranges only touch.
#include "../common.h"

SPLIT_ENTRY void shift(OUT, KEY, SPLIT_CHOSEN("any size") uint8_t size)
{
	uint8_t work[80] = {0};

	memcpy(work, k->secret, 16);
	memcpy(work + 16, work, size % 17);
	memcpy(out, work + 32, 16);
}
