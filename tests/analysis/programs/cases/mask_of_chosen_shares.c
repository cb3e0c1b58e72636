// expect: secret-leak
// The host can choose one share alone.
#include "../stream.h"

SPLIT_ENTRY void get(TAG, ANY uint8_t wanted)
{
	uint8_t sum[16] = {0};
	static uint8_t shares[3][16];
	entropy(shares[0], sizeof(shares));
	for (int n = 0; n < 3; n++) {
		uint8_t share[16] = {0};
		if (wanted >> n & 1)
			memcpy(share, shares[n], 16);
		for (int i = 0; i < 16; i++)
			sum[i] ^= share[i];
	}
	memcpy(out, sum, 16);
}
