/* ChaCha20, which adds the key to its result last, and shorthands for wrapping a key with it. */
#include "common.h"

#define WRAPPED SPLIT_RELEASE("a wrapped key") uint8_t out[16]
#define ANY SPLIT_CHOSEN("any value")

static inline void quarter_round(uint32_t x[16], int a, int b, int c, int d)
{
	static const int turns[4] = {16, 12, 8, 7};

	for (int step = 0; step < 4; step++) {
		int sum = step % 2 ? c : a, term = step % 2 ? d : b, turned = step % 2 ? b : d;

		x[sum] += x[term];
		x[turned] ^= x[sum];
		x[turned] = x[turned] << turns[step] | x[turned] >> (32 - turns[step]);
	}
}

static inline void encrypt(uint8_t out[16], const uint8_t text[16], const uint8_t secret[32],
			   uint32_t nonce)
{
	uint32_t start[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}, x[16];

	for (int i = 0; i < 32; i++)
		start[4 + i / 4] |= (uint32_t)secret[i] << 8 * (i % 4);
	start[13] = nonce;
	memcpy(x, start, sizeof(x));
	for (int round = 0; round < 20; round++)
		for (int i = 0, by = round % 2; i < 4; i++)
			quarter_round(x, i, 4 + (i + by) % 4, 8 + (i + 2 * by) % 4,
				      12 + (i + 3 * by) % 4);
	for (int i = 0; i < 16; i++)
		out[i] = text[i] ^ (uint8_t)((x[4 + i / 4] + start[4 + i / 4]) >> 8 * (i % 4));
}
