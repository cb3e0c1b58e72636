// expect: dangling-pointer
// A pointer to the last iteration's block is read before this one's is
// declared.
#include "../common.h"

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	const uint8_t *last = in;
	int left = 3;

	while (1) {
		memcpy(out, last, 16);
		if (!left--)
			break;
		uint8_t block[16];

		memcpy(block, out, 16);
		scramble(block, 16);
		last = block;
	}
}
