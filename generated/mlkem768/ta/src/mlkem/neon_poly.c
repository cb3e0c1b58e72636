/* The NEON back end's sums, compression and packing. */
#include "poly.h"

#include <stdbool.h>

#include "neon.h"

#define Q_RECIPROCAL 20642679 /* round(2^36 / q) */

static const lanes16 lane_numbers = {{0, 1, 2, 3, 4, 5, 6, 7}};

void mlkem_poly_add(poly *restrict f, const poly *restrict g)
{
	FOR_EACH_VECTOR (i)
		f->v[i] = vaddq_s16(f->v[i], g->v[i]);
}

void mlkem_poly_subtract(poly *restrict f, const poly *restrict g)
{
	FOR_EACH_VECTOR (i)
		f->v[i] = vsubq_s16(f->v[i], g->v[i]);
}

void mlkem_poly_reduce(poly *f)
{
	FOR_EACH_VECTOR (i) {
		uint16x8_t x = vreinterpretq_u16_s16(shrink(f->v[i]));

		/* As unsigned, a negative x is larger than x + q. */
		x = vminq_u16(x, vaddq_u16(x, vdupq_n_u16(MLKEM_Q)));
		f->v[i] = vreinterpretq_s16_u16(x);
	}
}

/*
 * The estimate of 2^d x / q is the nearest integer or one less, for any x.
 * The remainder tells which, and is small enough to be computed mod 2^16.
 */
void mlkem_poly_compress(poly *f, unsigned d)
{
	const int16_t ratio = (int16_t)(((Q_RECIPROCAL >> (20 - d)) + 1) >> 1);
	const int16x8_t shift = vdupq_n_s16((int16_t)d);
	const int16x8_t mask = vdupq_n_s16((int16_t)((1 << d) - 1));

	FOR_EACH_VECTOR (i) {
		int16x8_t estimate = vqdmulhq_n_s16(f->v[i], ratio);
		int16x8_t rest = vmlsq_n_s16(vshlq_s16(f->v[i], shift),
					     estimate, MLKEM_Q);
		uint16x8_t low = vcgtq_s16(rest, vdupq_n_s16(MLKEM_Q / 2));

		f->v[i] = vandq_s16(
			vsubq_s16(estimate, vreinterpretq_s16_u16(low)), mask);
	}
}

void mlkem_poly_decompress(poly *f, unsigned d)
{
	const int16x8_t shift = vdupq_n_s16((int16_t)(15 - d));

	FOR_EACH_VECTOR (i)
		f->v[i] = vqrdmulhq_n_s16(vshlq_s16(f->v[i], shift), MLKEM_Q);
}

/* Joins the eight coefficients into two runs of 4d bits, one in each half. */
static inline uint64x2_t close_gaps(int16x8_t coefficients, int d)
{
	uint32x4_t twos = vreinterpretq_u32_s16(coefficients);
	uint64x2_t fours = vreinterpretq_u64_u32(
		vbslq_u32(vdupq_n_u32((1U << d) - 1), twos,
			  vshlq_u32(twos, vdupq_n_s32(d - 16))));

	return vbslq_u64(vdupq_n_u64((1U << 2 * d) - 1), fours,
			 vshlq_u64(fours, vdupq_n_s64(2 * d - 32)));
}

/* For any width. Each store covers the excess of the one before. */
static void encode_eights(uint8_t *packed, const poly *f, unsigned d)
{
	/* The second run starts at byte d / 2, and mid-byte if d is odd. */
	const int64x2_t nibble =
		vcombine_s64(vdup_n_s64(0), vdup_n_s64((int64_t)(d & 1) * 4));
	const uint8x8_t place =
		vmovn_u16(vreinterpretq_u16_s16(lane_numbers.v));
	const uint8x8_t start = vdup_n_u8((uint8_t)(d >> 1));
	/* An index out of range gives zero. */
	const uint8x8_t second = vorr_u8(vsub_u8(place, start), vdup_n_u8(8));
	const uint8x8_t rest = vsub_u8(vadd_u8(place, vdup_n_u8(16)), start);

	for (size_t group = 0; group < MLKEM_N / 8; group += 8) {
		uint8x8x2_t bytes[8];

		UNROLLED
		for (size_t i = 0; i < 8; i++) {
			uint64x2_t joined = close_gaps(f->v[group + i], (int)d);
			uint8x16_t runs =
				vreinterpretq_u8_u64(vshlq_u64(joined, nibble));

			bytes[i].val[0] = vorr_u8(vget_low_u8(runs),
						  vqtbl1_u8(runs, second));
			bytes[i].val[1] = vqtbl1_u8(runs, rest);
		}
		/* Apart, since compilers move nothing past these stores. */
		UNROLLED
		for (size_t i = 0; i < 8; i++)
			vst1_u8_x2(&packed[(group + i) * d], bytes[i]);
	}
}

/* Two coefficients make three bytes. */
static void encode_12(uint8_t *out, const poly *f)
{
	for (size_t group = 0; group < 16; group += 4) {
		uint8x8x3_t bytes[4];

		UNROLLED
		for (size_t i = 0; i < 4; i++) {
			const uint16x8x2_t x = vld2q_u16(
				(const uint16_t *)&f->c[16 * (group + i)]);

			bytes[i].val[0] = vmovn_u16(x.val[0]);
			bytes[i].val[1] = vsli_n_u8(vshrn_n_u16(x.val[0], 8),
						    vmovn_u16(x.val[1]), 4);
			bytes[i].val[2] = vshrn_n_u16(x.val[1], 4);
		}
		UNROLLED
		for (size_t i = 0; i < 4; i++)
			vst3_u8(&out[24 * (group + i)], bytes[i]);
	}
}

/* Where byte j of 40 is, in three vectors whose lanes each give five. */
#define FIFTH(j) ((j) % 5 / 2 * 16 + (j) / 5 * 2 + (j) % 5 % 2)
#define FIFTHS(j) (FIFTH(j) | FIFTH((j) + 1) << 8)
#define SIXTEEN_FIFTHS(j)                                                      \
	{                                                                      \
		{                                                              \
			FIFTHS(j), FIFTHS((j) + 2), FIFTHS((j) + 4),           \
				FIFTHS((j) + 6), FIFTHS((j) + 8),              \
				FIFTHS((j) + 10), FIFTHS((j) + 12),            \
				FIFTHS((j) + 14)                               \
		}                                                              \
	}

static inline uint8x16_t choose(uint8x16x3_t from, const lanes16 *which)
{
	return vqtbl3q_u8(from, vreinterpretq_u8_s16(which->v));
}

/* Four coefficients make five bytes. Two stores that overlap write forty. */
static void encode_10(uint8_t *out, const poly *f)
{
	static const lanes16 places[4] = {SIXTEEN_FIFTHS(0), SIXTEEN_FIFTHS(16),
					  SIXTEEN_FIFTHS(8),
					  SIXTEEN_FIFTHS(24)};

	for (size_t i = 0; i < 8; i++) {
		const uint16x8x4_t x =
			vld4q_u16((const uint16_t *)&f->c[32 * i]);
		const uint16x8_t low = vsliq_n_u16(x.val[0], x.val[1], 10);
		const uint16x8_t middle = vsliq_n_u16(
			vsliq_n_u16(vshrq_n_u16(x.val[1], 6), x.val[2], 4),
			x.val[3], 14);
		const uint8x16x3_t words = {
			{vreinterpretq_u8_u16(low),
			 vreinterpretq_u8_u16(middle),
			 vreinterpretq_u8_u16(vshrq_n_u16(x.val[3], 2))}};
		const uint8x16x2_t first = {
			{choose(words, &places[0]), choose(words, &places[1])}};
		const uint8x16x2_t last = {
			{choose(words, &places[2]), choose(words, &places[3])}};

		vst1q_u8_x2(&out[40 * i], first);
		vst1q_u8_x2(&out[40 * i + 8], last);
	}
}

/* Halves `size` bytes of `bits` each, by joining neighbours. */
INLINED void join_bytes(uint8_t *out, const uint8_t *in, size_t size, int bits)
{
	UNROLLED
	for (size_t at = 0; at < size; at += 64) {
		const uint8x16x2_t x = vld2q_u8(&in[at]);
		const uint8x16x2_t y = vld2q_u8(&in[at + 32]);
		const int8x16_t shift = vdupq_n_s8((int8_t)bits);
		const uint8x16x2_t joined = {
			{vorrq_u8(x.val[0], vshlq_u8(x.val[1], shift)),
			 vorrq_u8(y.val[0], vshlq_u8(y.val[1], shift))}};

		vst1q_u8_x2(&out[at / 2], joined);
	}
}

/* Byte i has coefficients 2i and 2i + 1, of `bits` each. */
INLINED void join_coefficients(uint8_t out[128], const poly *f, int bits)
{
	const int8x16_t shift = vdupq_n_s8((int8_t)bits);

	UNROLLED
	for (size_t i = 0; i < 4; i++) {
		const uint8x16x4_t x = vld4q_u8((const uint8_t *)&f->v[8 * i]);
		const uint8x16x4_t y =
			vld4q_u8((const uint8_t *)&f->v[8 * i + 4]);
		const uint8x16x2_t joined = {
			{vorrq_u8(x.val[0], vshlq_u8(x.val[2], shift)),
			 vorrq_u8(y.val[0], vshlq_u8(y.val[2], shift))}};

		vst1q_u8_x2(&out[32 * i], joined);
	}
}

void mlkem_poly_encode(uint8_t *out, const poly *f, unsigned d)
{
	uint8_t packed[352 + 16];

	if (d == 12) {
		encode_12(out, f);
	} else if (d == 10) {
		encode_10(out, f);
	} else if (d == 4) {
		join_coefficients(out, f, 4);
	} else if (d == 1) {
		join_coefficients(packed, f, 1);
		join_bytes(&packed[128], packed, 128, 2);
		join_bytes(out, &packed[128], 64, 4);
	} else {
		encode_eights(packed, f, d);
		copy_wide(out, packed, (size_t)32 * d);
	}
}

static inline uint16x8_t pick(uint8x16_t bytes, uint8x16_t which,
			      int16x8_t shift)
{
	return vshlq_u16(vreinterpretq_u16_u8(vqtbl1q_u8(bytes, which)), shift);
}

/* A coefficient lies in the near two bytes, and maybe in a far one. */
INLINED void decode_eights(poly *f, const uint8_t *packed, unsigned d,
			   bool has_far)
{
	const int16x8_t bit = vmulq_n_s16(lane_numbers.v, (int16_t)d);
	const int16x8_t first =
		vmlaq_n_s16(vdupq_n_s16(0x0100), vshrq_n_s16(bit, 3), 0x0101);
	const uint8x16_t near = vreinterpretq_u8_s16(first);
	const uint8x16_t far = vaddq_u8(near, vdupq_n_u8(2));
	const int16x8_t down = vnegq_s16(vandq_s16(bit, vdupq_n_s16(7)));
	const int16x8_t up = vaddq_s16(down, vdupq_n_s16(16));
	const uint16x8_t mask = vdupq_n_u16((uint16_t)((1U << d) - 1));

	for (size_t group = 0; group < MLKEM_N / 8; group += 8) {
		uint8x16_t bytes[8];

		/* A load of one register would be split: see neon.h. */
		UNROLLED
		for (size_t i = 0; i < 8; i++)
			bytes[i] = vld1q_u8_x2(&packed[(group + i) * d]).val[0];
		UNROLLED
		for (size_t i = 0; i < 8; i++) {
			uint16x8_t x = pick(bytes[i], near, down);

			if (has_far)
				x = vorrq_u16(x, pick(bytes[i], far, up));
			f->v[group + i] =
				vreinterpretq_s16_u16(vandq_u16(x, mask));
		}
	}
}

/* Each byte makes a vector. */
static void decode_1(poly *restrict f, const uint8_t *restrict in)
{
	const int16x8_t down = vnegq_s16(lane_numbers.v);

	FOR_EACH_VECTOR (i)
		f->v[i] = vandq_s16(vshlq_s16(vdupq_n_s16(in[i]), down),
				    vdupq_n_s16(1));
}

void mlkem_poly_decode(poly *f, const uint8_t *in, unsigned d)
{
	const uint8x16x2_t zeros = {{vdupq_n_u8(0), vdupq_n_u8(0)}};
	uint8_t packed[384 + 32];

	if (d == 1) {
		decode_1(f, in);
		return;
	}
	/* The last loads run past the input, so they work on a padded copy. */
	copy_wide(packed, in, (size_t)32 * d);
	vst1q_u8_x2(&packed[(size_t)32 * d], zeros);
	if (d == 11)
		decode_eights(f, packed, 11, true);
	else
		decode_eights(f, packed, d, false);
}
