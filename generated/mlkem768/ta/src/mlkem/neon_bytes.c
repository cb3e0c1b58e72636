/* The NEON back end's work on byte strings. Lanes are little-endian here. */
#include "keccak.h"
#include "params.h"

#include "neon.h"

static inline uint8x16x2_t xor_wide(const uint8_t *a, const uint8_t *b)
{
	uint8x16x2_t x = vld1q_u8_x2(a);
	uint8x16x2_t y = vld1q_u8_x2(b);

	x.val[0] = veorq_u8(x.val[0], y.val[0]);
	x.val[1] = veorq_u8(x.val[1], y.val[1]);
	return x;
}

uint8_t bytes_differ(const uint8_t *a, const uint8_t *b, size_t size)
{
	uint8x16_t difference = vdupq_n_u8(0);

	for (size_t i = 0; i < size; i += 32) {
		uint8x16x2_t x = xor_wide(a + i, b + i);

		difference = vorrq_u8(difference, vorrq_u8(x.val[0], x.val[1]));
	}
	return (uint8_t)value_barrier(
		vmaxvq_u8(vtstq_u8(difference, difference)));
}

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
