/* The NEON back end's samplers. */
#include "poly.h"

#include "neon.h"

/* For each set of four lanes, by its hexadecimal digit: their low bytes. */
enum {
	FOUR_0 = 0x00000000,
	FOUR_1 = 0x00000000,
	FOUR_2 = 0x00000002,
	FOUR_3 = 0x00000200,
	FOUR_4 = 0x00000004,
	FOUR_5 = 0x00000400,
	FOUR_6 = 0x00000402,
	FOUR_7 = 0x00040200,
	FOUR_8 = 0x00000006,
	FOUR_9 = 0x00000600,
	FOUR_a = 0x00000602,
	FOUR_b = 0x00060200,
	FOUR_c = 0x00000604,
	FOUR_d = 0x00060400,
	FOUR_e = 0x00060402,
	FOUR_f = 0x06040200,
};

#define MEMBERS(digit) ((0x4332322132212110 >> 4 * (digit)) & 15)
#define COUNT(high, low) (MEMBERS(0x##high) + MEMBERS(0x##low))
#define GATHER(high, low)                                                      \
	(FOUR_##low | (FOUR_##high + UINT64_C(0x08080808))                     \
			      << 8 * MEMBERS(0x##low))
/* clang-format off */
#define SIXTEEN(of, high)                                                      \
	of(high, 0), of(high, 1), of(high, 2), of(high, 3),                    \
	of(high, 4), of(high, 5), of(high, 6), of(high, 7),                    \
	of(high, 8), of(high, 9), of(high, a), of(high, b),                    \
	of(high, c), of(high, d), of(high, e), of(high, f)
#define EVERY_SET(of)                                                          \
	SIXTEEN(of, 0), SIXTEEN(of, 1), SIXTEEN(of, 2), SIXTEEN(of, 3),        \
	SIXTEEN(of, 4), SIXTEEN(of, 5), SIXTEEN(of, 6), SIXTEEN(of, 7),        \
	SIXTEEN(of, 8), SIXTEEN(of, 9), SIXTEEN(of, a), SIXTEEN(of, b),        \
	SIXTEEN(of, c), SIXTEEN(of, d), SIXTEEN(of, e), SIXTEEN(of, f)
/* clang-format on */

/* For each set of eight lanes: their low bytes, and how many they are. */
static const uint64_t gather[256] = {EVERY_SET(GATHER)};
static const uint8_t members[256] = {EVERY_SET(COUNT)};
static const lanes16 lane_bits = {{1, 2, 4, 8, 16, 32, 64, 128}};

static inline size_t those_below_q(uint16x8_t eight)
{
	const uint16x8_t good = vcltq_u16(eight, vdupq_n_u16(MLKEM_Q));

	return (uint8_t)vaddvq_u16(
		vandq_u16(good, vreinterpretq_u16_s16(lane_bits.v)));
}

/* The low and the high bytes of the lanes in `set`, and then any others. */
static inline uint8x8x2_t gathered(uint16x8_t eight, size_t set)
{
	const uint8x16_t bytes = vreinterpretq_u8_u16(eight);
	const uint8x8_t low = vcreate_u8(gather[set]);

	return (uint8x8x2_t){{vqtbl1_u8(bytes, low),
			      vqtbl1_u8(bytes, vorr_u8(low, vdup_n_u8(1)))}};
}

/* Appends those of sixteen candidates that are kept, but needs room for all. */
INLINED size_t take_sixteen(int16_t *to, size_t count, const uint8_t in[24])
{
	const uint8x8x3_t bytes = vld3_u8(in);
	const uint16x8_t middle = vmovl_u8(bytes.val[1]);
	const uint16x8_t d1 =
		vandq_u16(vsliq_n_u16(vmovl_u8(bytes.val[0]), middle, 8),
			  vdupq_n_u16(0xfff));
	const uint16x8_t d2 =
		vsraq_n_u16(vshll_n_u8(bytes.val[2], 4), middle, 4);
	const uint16x8_t first = vzip1q_u16(d1, d2);
	const uint16x8_t second = vzip2q_u16(d1, d2);
	const size_t sets[2] = {those_below_q(first), those_below_q(second)};
	const uint8x8x2_t taken[2] = {gathered(first, sets[0]),
				      gathered(second, sets[1])};
	const size_t between = count + members[sets[0]];
	const size_t after = between + members[sets[1]];

	vst2_u8((uint8_t *)&to[count], taken[0]);
	vst2_u8((uint8_t *)&to[between], taken[1]);
	return after;
}

size_t mlkem_poly_take_uniform(poly *f, size_t count,
			       const uint8_t block[SHAKE128_RATE])
{
	enum {
		LAST = MLKEM_N - 16
	};
	size_t i = 0;

	UNROLLED
	for (; i < SHAKE128_RATE; i += 24) {
		if (count > LAST)
			break;
		count = take_sixteen(f->c, count, &block[i]);
	}
	if (count <= LAST)
		return count;

	/* The last sixteen are finished in a copy that has room after it. */
	union {
		int16_t c[32];
		vector16 v[4];
	} end = {.v = {f->v[LAST / 8], f->v[LAST / 8 + 1]}};
	size_t more = count - LAST;

	for (; i < SHAKE128_RATE && more < 16; i += 24)
		more = take_sixteen(end.c, more, &block[i]);
	f->v[LAST / 8] = end.v[0];
	f->v[LAST / 8 + 1] = end.v[1];
	return more < 16 ? LAST + more : MLKEM_N;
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
		UNROLLED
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
