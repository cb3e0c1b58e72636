// expect: clean
// A local lives on through a loop within its block, and through a jump back.
#include "../common.h"

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	int left = 2;

	while (1) {
		uint8_t block[16];
		uint8_t *at = block;
		int turns = 2;

	again:
		do
			memcpy(at, in, 16);
		while (left < 0);
		if (turns--)
			goto again;
		memcpy(out, at, 16);
		if (!left--)
			break;
	}
}
