#include "common.h"
#include <arm_neon.h>

SPLIT_ENTRY void open(OUT, KEY, CHOSEN) { vst1q_u8(out, vaddq_u8(vld1q_u8(k->label), vld1q_u8(in))); }
SPLIT_ENTRY void closed(OUT, KEY) { vst1q_u8(out, vshrq_n_u8(vld1q_u8(k->secret), 1)); } // secret-leak
SPLIT_ENTRY void moved(TAG, KEY) { vst1q_u8(out, vrev64q_u8(vld1q_u8(k->secret))); } // secret-leak: plain copy
SPLIT_ENTRY void summed(OUT, KEY) { out[0] = vaddvq_u8(vld1q_u8((const uint8_t *)k + 1)); } // secret-leak
SPLIT_ENTRY void secret_shuffle(TAG, KEY, CHOSEN) { vst1q_u8(out, vqtbl1q_u8(vld1q_u8(in), vld1q_u8(k->secret))); } // secret-leak: plain copy

SPLIT_ENTRY void lanes(OUT, KEY)
{
	int16x8_t half = vreinterpretq_s16_u8(vld1q_u8((const uint8_t *)k + 8));

	half = vqrdmulhq_s16(half, half);
	vst1_s16((int16_t *)out, vget_low_s16(half));
	out[8] = (uint8_t)vgetq_lane_s16(half, 4); // secret-leak
}

SPLIT_ENTRY void interleaved(OUT, SPLIT_OUT uint8_t other[16], KEY)
{
	uint8_t both[32];
	uint8x16x2_t pair = { { vld1q_u8(k->label), vld1q_u8(k->secret) } };

	vst2q_u8(both, pair);
	out[0] = both[2];
	pair = vld2q_u8(both);
	vst1q_u8(out, pair.val[0]);
	vst1q_u8(other, pair.val[1]); // secret-leak
}

SPLIT_ENTRY void divided(SPLIT_RELEASE("a test") float out[4], KEY)
{
	float32x4_t x = vcvtq_f32_u32(vdupq_n_u32(MIXED));

	vst1q_f32(out, vdivq_f32(x, vdupq_n_f32(3329))); // secret-division
}

SPLIT_ENTRY void divide_real(TAG, KEY) { out[0] = (uint8_t)(MIXED / 3.0f); } // secret-division
SPLIT_ENTRY void in_software(TAG, KEY) { out[0] = (uint8_t)(MIXED * 1.5L); } // secret-branch: in software
