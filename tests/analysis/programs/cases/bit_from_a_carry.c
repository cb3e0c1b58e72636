// expect: secret-leak
// The carry is the top bit of the key.
#include "../stream.h"

SPLIT_ENTRY void get(TAG, KEY)
{
	for (int i = 0; i < 16; i++)
		out[i] = (k->secret[i] + 128) >> 8;
}
