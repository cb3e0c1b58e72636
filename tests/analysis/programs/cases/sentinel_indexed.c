// expect: clean
// A pointer to a row that the host picks is compared with the sentinel -1.
#include "../common.h"
SPLIT_ENTRY int f(CHOSEN)
{
	static uint8_t pool[4][16];
	uint8_t *p = pool[in[0] & 3];
	return p == (uint8_t *)-1;
}
