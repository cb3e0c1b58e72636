/* Bytes into the state and out of it. */
#include "state.h"

#include "../common/neon.h"

/* Lanes are little-endian here. */
void keccak_xor(uint64_t lanes[25], size_t at, const uint8_t *in, size_t size)
{
	uint8_t *state = (uint8_t *)lanes + at;

	if (size < 32) {
		for (size_t i = 0; i < size; i++)
			state[i] ^= in[i];
		return;
	}

	/* Read first, since the loop may change some of these bytes. */
	uint8x16x2_t last = xor_wide(state + size - 32, in + size - 32);

	for (size_t i = 0; i < size - 32; i += 32)
		vst1q_u8_x2(state + i, xor_wide(state + i, in + i));
	vst1q_u8_x2(state + size - 32, last);
}

void keccak_read(uint8_t *out, const uint64_t lanes[25], size_t size)
{
	if (size < 32)
		memcpy(out, lanes, size);
	else
		copy_wide(out, (const uint8_t *)lanes, size);
}
