// expect: unsupported
// A copy that goes forwards repeats the key.
#include "../common.h"

SPLIT_ENTRY void shift(OUT, KEY, SPLIT_CHOSEN("any size") uint8_t size)
{
	uint8_t work[80] = {0};

	memcpy(work, k->secret, 16);
	memcpy(work + 16, work, 32);
	memcpy(out, work + 32, 16);
}
