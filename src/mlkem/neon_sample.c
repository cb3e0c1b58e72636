/* The NEON back end's samplers. */
#include "poly.h"

#ifdef MLKEM_NEON
#include "neon.h"

/* For each set of four lanes: the bytes that gather them, and how many. */
static const uint64_t gather[16] = {
	0x0000000000000000, 0x0000000000000100, 0x0000000000000302,
	0x0000000003020100, 0x0000000000000504, 0x0000000005040100,
	0x0000000005040302, 0x0000050403020100, 0x0000000000000706,
	0x0000000007060100, 0x0000000007060302, 0x0000070603020100,
	0x0000000007060504, 0x0000070605040100, 0x0000070605040302,
	0x0706050403020100,
};
static const uint8_t members[16] = {0, 1, 1, 2, 1, 2, 2, 3,
				    1, 2, 2, 3, 2, 3, 3, 4};
static const lanes16 lane_bits = {{1, 2, 4, 8, 16, 32, 64, 128}};

/* Appends the lanes in `set`, but needs room for eight coefficients. */
static inline size_t take_four(poly *f, size_t count, uint16x4_t four,
			       unsigned set)
{
	uint8x8_t bytes = vreinterpret_u8_u16(four);
	uint8x8x2_t taken = {{vtbl1_u8(bytes, vcreate_u8(gather[set])), bytes}};

	vst1_u8_x2((uint8_t *)&f->c[count], taken);
	return count + members[set];
}

static inline size_t take_eight(poly *f, size_t count, uint16x8_t eight)
{
	uint16x8_t good = vcltq_u16(eight, vdupq_n_u16(MLKEM_Q));
	unsigned set =
		vaddvq_u16(vandq_u16(good, vreinterpretq_u16_s16(lane_bits.v)));

	count = take_four(f, count, vget_low_u16(eight), set & 15);
	return take_four(f, count, vget_high_u16(eight), set >> 4);
}

size_t mlkem_poly_take_uniform(poly *f, size_t count,
			       const uint8_t block[SHAKE128_RATE])
{
	size_t i = 0;

	/* A round's last store starts at most 12 on, and is 8 long. */
	for (; i < SHAKE128_RATE && count <= MLKEM_N - 20; i += 24) {
		uint8x8x3_t bytes = vld3_u8(&block[i]);
		uint16x8_t middle = vmovl_u8(bytes.val[1]);
		uint16x8_t d1 = vandq_u16(
			vsliq_n_u16(vmovl_u8(bytes.val[0]), middle, 8),
			vdupq_n_u16(0xfff));
		uint16x8_t d2 =
			vsraq_n_u16(vshll_n_u8(bytes.val[2], 4), middle, 4);

		count = take_eight(f, count, vzip1q_u16(d1, d2));
		count = take_eight(f, count, vzip2q_u16(d1, d2));
	}
	for (; i < SHAKE128_RATE && count < MLKEM_N; i += 3) {
		int d1 = block[i] | (block[i + 1] & 15) << 8;
		int d2 = block[i + 1] >> 4 | block[i + 2] << 4;

		if (d1 < MLKEM_Q)
			f->c[count++] = (int16_t)d1;
		if (d2 < MLKEM_Q && count < MLKEM_N)
			f->c[count++] = (int16_t)d2;
	}
	return count;
}

/*
 * With the eta bits that count against it inverted, a coefficient is its
 * number of ones, less eta. For eta = 2 it takes half a byte.
 */
static inline void sample_nibbles(vector16 v[4], uint8x16_t bytes)
{
	const uint8x16_t x = veorq_u8(bytes, vdupq_n_u8(0xcc));
	const uint8x16_t low = vcntq_u8(vandq_u8(x, vdupq_n_u8(15)));
	const uint8x16_t high = vcntq_u8(vshrq_n_u8(x, 4));
	const int8x16_t first = vreinterpretq_s8_u8(vzip1q_u8(low, high));
	const int8x16_t second = vreinterpretq_s8_u8(vzip2q_u8(low, high));
	const int16x8_t minus_eta = vdupq_n_s16(-2);

	v[0] = vaddw_s8(minus_eta, vget_low_s8(first));
	v[1] = vaddw_high_s8(minus_eta, first);
	v[2] = vaddw_s8(minus_eta, vget_low_s8(second));
	v[3] = vaddw_high_s8(minus_eta, second);
}

void mlkem_poly_sample_cbd(poly *f, const uint8_t *in, unsigned eta)
{
	if (eta == 2) {
		for (size_t i = 0; i < 4; i++) {
			uint8x16x2_t bytes = vld1q_u8_x2(&in[32 * i]);

			sample_nibbles(&f->v[8 * i], bytes.val[0]);
			sample_nibbles(&f->v[8 * i + 4], bytes.val[1]);
		}
		return;
	}
	mlkem_poly_decode(f, in, 6);
	FOR_EACH_VECTOR (i) {
		int8x16_t x = vreinterpretq_s8_s16(
			veorq_s16(f->v[i], vdupq_n_s16(0x38)));

		f->v[i] = vsubq_s16(vreinterpretq_s16_s8(vcntq_s8(x)),
				    vdupq_n_s16(3));
	}
}

#endif
