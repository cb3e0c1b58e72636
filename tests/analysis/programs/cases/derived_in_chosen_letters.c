// expect: secret-leak
// The host chooses the letter at which the digits of a derived key begin.
#include "../common.h"

SPLIT_ENTRY void get(TAG, KEY, SPLIT_CHOSEN("any letter") uint8_t first)
{
	uint8_t work[16];
	SPLIT_SECRET uint8_t derived[16];

	memcpy(work, k->secret, 16);
	scramble(work, 16);
	memcpy(derived, work, 16);
	for (int i = 0; i < 16; i++)
		out[i] = first + (derived[i] & 15);
}
