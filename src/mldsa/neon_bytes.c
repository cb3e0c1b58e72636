/* The NEON back end's polynomials from bytes. Lanes are little-endian here. */
#include "poly.h"

#ifdef MLDSA_NEON
#include "../common/neon.h"

size_t mldsa_take_uniform(poly *f, size_t count,
			  const uint8_t block[SHAKE128_RATE])
{
	for (size_t i = 0; i < SHAKE128_RATE && count < MLDSA_N; i += 24) {
		const uint8x8x3_t bytes = vld3_u8(&block[i]);
		const uint8x8_t top = vand_u8(bytes.val[2], vdup_n_u8(127));
		/* q is 0x7fe001, so nearly every eight are below 0x7fe000. */
		const uint8x8_t all =
			vand_u8(vorr_u8(bytes.val[1], vdup_n_u8(0x1f)),
				vorr_u8(top, vdup_n_u8(0x80)));

		if (vmaxv_u8(all) == 0xff || count > MLDSA_N - 8) {
			count = take_candidates(f, count, &block[i], 24);
			continue;
		}

		const uint8x8x4_t words = {
			{bytes.val[0], bytes.val[1], top, vdup_n_u8(0)}};

		vst4_u8((uint8_t *)&f->c[count], words);
		count += 8;
	}
	return count;
}

/* Where four coefficients lie: the bytes of each, and its shift within them. */
typedef struct {
	uint8x16_t bytes;
	int32x4_t shift;
} layout;

static inline layout layout_from(unsigned first, unsigned bits)
{
	static const union {
		uint32_t c[4];
		uint32x4_t v;
	} lanes = {{0, 1, 2, 3}};
	const uint32x4_t start =
		vmulq_n_u32(vaddq_u32(lanes.v, vdupq_n_u32(first)), bits);
	const uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100),
					     vshrq_n_u32(start, 3), 0x01010101);

	return (layout){vreinterpretq_u8_u32(bytes),
			vnegq_s32(vreinterpretq_s32_u32(
				vandq_u32(start, vdupq_n_u32(7))))};
}

void mldsa_decode(poly *f, const uint8_t *in, unsigned bits, int32_t top)
{
	const layout halves[2] = {layout_from(0, bits), layout_from(4, bits)};
	const uint32x4_t mask = vdupq_n_u32((1U << bits) - 1);
	const uint8x16x2_t zeros = {{vdupq_n_u8(0), vdupq_n_u8(0)}};
	/* Each step loads 32 bytes, so the input is followed by that many. */
	uint8_t padded[32 * 20 + 32];

	copy_wide(padded, in, (size_t)32 * bits);
	vst1q_u8_x2(&padded[(size_t)32 * bits], zeros);
	for (size_t i = 0; i < MLDSA_N / 8; i++) {
		const uint8x16x2_t bytes = vld1q_u8_x2(&padded[i * bits]);

		UNROLLED
		for (size_t j = 0; j < 2; j++) {
			const uint32x4_t words = vreinterpretq_u32_u8(
				vqtbl2q_u8(bytes, halves[j].bytes));
			const uint32x4_t value = vandq_u32(
				vshlq_u32(words, halves[j].shift), mask);

			f->v[2 * i + j] = vsubq_s32(
				vdupq_n_s32(top), vreinterpretq_s32_u32(value));
		}
	}
}

#endif
