// expect: dangling-pointer
// A buffer that is declared at the head of a switch is used after it.
#include "../common.h"

SPLIT_ENTRY int get(OUT, uint8_t what)
{
	const uint8_t *from;

	switch (what) {
		uint8_t blank[16];
	case 1:
		memset(blank, ' ', 16);
		from = blank;
		break;
	default:
		return 1;
	}
	memcpy(out, from, 16);
	return 0;
}
