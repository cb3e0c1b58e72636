/* The NEON back end's sums, compression and packing. */
#include "poly.h"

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

/*
 * Eight coefficients make d bytes, but are stored as sixteen: each store
 * covers the excess of the one before, and the last one's stays in `packed`.
 */
void mlkem_poly_encode(uint8_t *out, const poly *f, unsigned d)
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
	uint8_t packed[384 + 16];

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
	copy_wide(out, packed, (size_t)32 * d);
}

static inline uint16x8_t pick(uint8x16_t bytes, uint8x16_t which,
			      int16x8_t shift)
{
	return vshlq_u16(vreinterpretq_u16_u8(vqtbl1q_u8(bytes, which)), shift);
}

/* A coefficient lies in three bytes at most: the near two, and a far one. */
void mlkem_poly_decode(poly *f, const uint8_t *in, unsigned d)
{
	const int16x8_t bit = vmulq_n_s16(lane_numbers.v, (int16_t)d);
	const int16x8_t first =
		vmlaq_n_s16(vdupq_n_s16(0x0100), vshrq_n_s16(bit, 3), 0x0101);
	const uint8x16_t near = vreinterpretq_u8_s16(first);
	const uint8x16_t far = vaddq_u8(near, vdupq_n_u8(2));
	const int16x8_t down = vnegq_s16(vandq_s16(bit, vdupq_n_s16(7)));
	const int16x8_t up = vaddq_s16(down, vdupq_n_s16(16));
	const uint16x8_t mask = vdupq_n_u16((uint16_t)((1U << d) - 1));
	const uint8x8x2_t zeros = {{vdup_n_u8(0), vdup_n_u8(0)}};
	uint8_t packed[384 + 16];

	/* The last loads run past the input, so they work on a padded copy. */
	copy_wide(packed, in, (size_t)32 * d);
	vst1_u8_x2(&packed[(size_t)32 * d], zeros);
	for (size_t group = 0; group < MLKEM_N / 8; group += 8) {
		uint8x16_t bytes[8];

		UNROLLED
		for (size_t i = 0; i < 8; i++) {
			uint8x8x2_t x = vld1_u8_x2(&packed[(group + i) * d]);

			bytes[i] = vcombine_u8(x.val[0], x.val[1]);
		}
		UNROLLED
		for (size_t i = 0; i < 8; i++) {
			uint16x8_t x = vorrq_u16(pick(bytes[i], near, down),
						 pick(bytes[i], far, up));

			f->v[group + i] =
				vreinterpretq_s16_u16(vandq_u16(x, mask));
		}
	}
}
