// expect: secret-leak
// The borrow is the one bit that was kept.
#include "../stream.h"

SPLIT_ENTRY void get(TAG, KEY)
{
	for (int i = 0; i < 16; i++)
		out[i] = ((k->secret[i] & 4) - 1) >> 8;
}
