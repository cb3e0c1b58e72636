// expect: clean
// A key that is compiled in is set, though a byte of it is zero.
#include "../stream.h"

static SPLIT_SECRET const uint8_t pad[16] = {0, 1, 2, 3, 4, 5, 0, 7, 8, 9, 10, 11, 12, 13, 14, 15};
SPLIT_ENTRY void wrap(WRAPPED, KEY)
{
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ pad[i];
}
