// expect: secret-leak
// Masks that come from the byte itself choose its alphabet.
#include "../common.h"

SPLIT_ENTRY void get(TAG, KEY)
{
	for (int i = 0; i < 16; i++) {
		int n = k->secret[i] & 63;
		uint8_t upper = -(n < 26), lower = -((n >= 26) & (n < 52)), last = -(n == 63);

		out[i] = (upper & (n + 'A')) | (lower & (n + 71)) | (last & '/');
	}
}
