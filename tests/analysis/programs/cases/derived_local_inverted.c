// expect: secret-leak
// A derived key in a secret local is released inverted.
#include "../common.h"

SPLIT_ENTRY void get(TAG, KEY)
{
	SPLIT_SECRET uint8_t work[16];

	memcpy(work, k->secret, 16);
	scramble(work, 16);
	for (int i = 0; i < 16; i++)
		out[i] = ~work[i];
}
