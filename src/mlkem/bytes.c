#include "bytes.h"

#ifdef MLKEM_NEON
#include "../common/neon.h"

uint8_t mlkem_bytes_differ(const uint8_t *a, const uint8_t *b, size_t size)
{
	uint8x16_t difference = vdupq_n_u8(0);

	for (size_t i = 0; i < size; i += 32) {
		uint8x16x2_t x = xor_wide(a + i, b + i);

		difference = vorrq_u8(difference, vorrq_u8(x.val[0], x.val[1]));
	}
	return (uint8_t)value_barrier(
		vmaxvq_u8(vtstq_u8(difference, difference)));
}

void mlkem_bytes_move_if(uint8_t to[32], const uint8_t from[32], uint8_t mask)
{
	const uint8x16x2_t change = xor_wide(to, from);
	uint8x16x2_t x = vld1q_u8_x2(to);

	for (size_t i = 0; i < 2; i++)
		x.val[i] = veorq_u8(x.val[i],
				    vandq_u8(change.val[i], vdupq_n_u8(mask)));
	vst1q_u8_x2(to, x);
}

#else

uint8_t mlkem_bytes_differ(const uint8_t *a, const uint8_t *b, size_t size)
{
	uint32_t difference = 0;

	for (size_t i = 0; i < size; i++)
		difference |= (uint32_t)(a[i] ^ b[i]);
	return (uint8_t)value_barrier((0 - value_barrier(difference)) >> 8);
}

#endif
