// expect: secret-leak
// A verdict on a byte is no other secret byte.
#include "../common.h"

SPLIT_ENTRY void get(TAG, KEY)
{
	for (int i = 0; i < 16; i++) {
		int n = k->secret[i / 2] >> (i % 2 * 4) & 15;
		out[i] = '0' + n + (n > 9) * 39;
	}
}
