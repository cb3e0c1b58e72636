// expect: clean
// A comparison is gathered in a variable that is declared secret.
#include "../common.h"

SPLIT_ENTRY int get(KEY, CHOSEN)
{
	uint8_t tag[16], equal;
	SPLIT_SECRET uint8_t differ = 0;

	memcpy(tag, k->secret, 16);
	scramble(tag, 16);
	for (int i = 0; i < 16; i++)
		differ |= tag[i] ^ in[i];
	equal = 1 & (differ - 1) >> 8;
	SPLIT_DECLASSIFY(&equal, 1, "the verdict");
	return equal;
}
