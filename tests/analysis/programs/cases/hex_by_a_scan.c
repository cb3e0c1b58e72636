// expect: secret-leak
// Sixteen verdicts on one byte select its digit.
#include "../common.h"

SPLIT_ENTRY void get(TAG, KEY)
{
	for (int i = 0; i < 16; i++) {
		int n = k->secret[i / 2] >> (i % 2 * 4) & 15;

		for (int digit = 0; digit < 16; digit++)
			out[i] |= "0123456789abcdef"[digit] & -(digit == n);
	}
}
