/* The published mitigation of KyberSlash: a division in NEON floating point. */
#include "control.h"

#include <arm_neon.h>

static uint32_t four_bits(const uint16_t t[4])
{
	static const uint32_t weights[4] = {1, 2, 4, 8};
	uint32x4_t doubled = vshlq_n_u32(vmovl_u16(vld1_u16(t)), 1);
	uint32x4_t numerator = vaddq_u32(doubled, vdupq_n_u32(Q / 2));
	float32x4_t ratio = vcvtq_f32_u32(numerator) / vdupq_n_f32(Q);
	uint32x4_t bits = vandq_u32(vcvtq_u32_f32(ratio), vdupq_n_u32(1));

	return vaddvq_u32(vmulq_u32(bits, vld1q_u32(weights)));
}

SPLIT_ENTRY void float_division(RESULT uint8_t message[N / 8],
				SECRET const uint16_t t[N])
{
	for (size_t i = 0; i < N / 8; i++) {
		uint32_t low = four_bits(&t[8 * i]);

		message[i] = (uint8_t)(low | four_bits(&t[8 * i + 4]) << 4);
	}
}
