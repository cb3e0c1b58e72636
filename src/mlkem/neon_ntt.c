/*
 * The NEON back end's NTT and products. A transform makes two passes over
 * memory: three layers on eight vectors, and four layers on four.
 */
#include "poly.h"

#ifdef MLKEM_NEON
#include "neon_zetas.h"

#define MINUS_Q_INVERSE 3327 /* -q^-1 mod 2^16 */

static const factor two_to_16 = ALL(-1044);
static const factor one_over_128 = ALL(-26);

/* Each output is at most q larger than a was. */
static inline void butterfly(int16x8_t *a, int16x8_t *b, const factor *zeta)
{
	int16x8_t t = multiply(*b, zeta);

	*b = vsubq_s16(*a, t);
	*a = vaddq_s16(*a, t);
}

/* a becomes the sum, and b falls below q. */
static inline void unbutterfly(int16x8_t *a, int16x8_t *b, const factor *zeta)
{
	int16x8_t difference = vsubq_s16(*a, *b);

	*a = vaddq_s16(*a, *b);
	*b = multiply(difference, zeta);
}

static inline void two_layers(int16x8_t v[4], const factor *first,
			      const factor second[2])
{
	butterfly(&v[0], &v[2], first);
	butterfly(&v[1], &v[3], first);
	butterfly(&v[0], &v[1], &second[0]);
	butterfly(&v[2], &v[3], &second[1]);
}

static inline void undo_two_layers(int16x8_t v[4], const factor *first,
				   const factor second[2])
{
	unbutterfly(&v[0], &v[1], &second[0]);
	unbutterfly(&v[2], &v[3], &second[1]);
	unbutterfly(&v[0], &v[2], first);
	unbutterfly(&v[1], &v[3], first);
}

/* Transposes a 4 by 4 matrix whose elements are pairs of coefficients. */
static inline void transpose(int16x8_t v[4])
{
	int32x4_t a = vreinterpretq_s32_s16(v[0]);
	int32x4_t b = vreinterpretq_s32_s16(v[1]);
	int32x4_t c = vreinterpretq_s32_s16(v[2]);
	int32x4_t d = vreinterpretq_s32_s16(v[3]);
	int32x4_t ac_low = vzip1q_s32(a, c);
	int32x4_t bd_low = vzip1q_s32(b, d);
	int32x4_t ac_high = vzip2q_s32(a, c);
	int32x4_t bd_high = vzip2q_s32(b, d);

	v[0] = vreinterpretq_s16_s32(vzip1q_s32(ac_low, bd_low));
	v[1] = vreinterpretq_s16_s32(vzip2q_s32(ac_low, bd_low));
	v[2] = vreinterpretq_s16_s32(vzip1q_s32(ac_high, bd_high));
	v[3] = vreinterpretq_s16_s32(vzip2q_s32(ac_high, bd_high));
}

void mlkem_poly_ntt(poly *f)
{
	for (size_t column = 0; column < 4; column++) {
		int16x8_t v[8];

		UNROLLED
		for (size_t i = 0; i < 8; i++)
			v[i] = f->v[4 * i + column];
		UNROLLED
		for (size_t i = 0; i < 4; i++)
			butterfly(&v[i], &v[i + 4], &outer[0]);
		two_layers(&v[0], &outer[1], &outer[3]);
		two_layers(&v[4], &outer[2], &outer[5]);
		UNROLLED
		for (size_t i = 0; i < 8; i++)
			f->v[4 * i + column] = v[i];
	}
	for (size_t block = 0; block < 8; block++) {
		const factor *zetas = inner[block];
		vector16 *at = &f->v[4 * block];
		int16x8_t v[4] = {at[0], at[1], at[2], at[3]};

		two_layers(v, &zetas[0], &zetas[1]);
		transpose(v);
		two_layers(v, &zetas[3], &zetas[4]);
		transpose(v);
		UNROLLED
		for (size_t i = 0; i < 4; i++)
			at[i] = v[i];
	}
}

void mlkem_poly_inverse_ntt(poly *f)
{
	for (size_t block = 0; block < 8; block++) {
		const factor *zetas = inner_inverse[block];
		vector16 *at = &f->v[4 * block];
		int16x8_t v[4] = {at[0], at[1], at[2], at[3]};

		transpose(v);
		undo_two_layers(v, &zetas[3], &zetas[4]);
		/* Below 4q, 2q, q and q: this keeps the next sums below 8q. */
		v[0] = shrink(v[0]);
		transpose(v);
		undo_two_layers(v, &zetas[0], &zetas[1]);
		/* Scaling reduces too. The other two had it with their zeta. */
		at[0] = multiply(v[0], &one_over_128);
		at[1] = multiply(v[1], &one_over_128);
		at[2] = v[2];
		at[3] = v[3];
	}
	for (size_t column = 0; column < 4; column++) {
		int16x8_t v[8];

		UNROLLED
		for (size_t i = 0; i < 8; i++)
			v[i] = f->v[4 * i + column];
		undo_two_layers(&v[0], &outer_inverse[1], &outer_inverse[3]);
		undo_two_layers(&v[4], &outer_inverse[2], &outer_inverse[5]);
		UNROLLED
		for (size_t i = 0; i < 4; i++)
			unbutterfly(&v[i], &v[i + 4], &outer_inverse[0]);
		UNROLLED
		for (size_t i = 0; i < 8; i++)
			f->v[4 * i + column] = v[i];
	}
}

/* Eight sums of products. In mlkem_poly_dot they stay below 2k 2^12 8q < 2^30.
 */
typedef struct {
	int32x4_t low;
	int32x4_t high;
} sums;

static inline void accumulate(sums *sum, int16x8_t a, int16x8_t b)
{
	sum->low = vmlal_s16(sum->low, vget_low_s16(a), vget_low_s16(b));
	sum->high = vmlal_high_s16(sum->high, a, b);
}

/* Montgomery's reduction, then a product that cancels its factor. */
static inline int16x8_t narrow(sums *sum)
{
	int16x8_t bottom = vuzp1q_s16(vreinterpretq_s16_s32(sum->low),
				      vreinterpretq_s16_s32(sum->high));

	accumulate(sum, vmulq_n_s16(bottom, MINUS_Q_INVERSE),
		   vdupq_n_s16(MLKEM_Q));
	return multiply(vuzp2q_s16(vreinterpretq_s16_s32(sum->low),
				   vreinterpretq_s16_s32(sum->high)),
			&two_to_16);
}

void mlkem_poly_dot(poly *h, const polyvec *a, const polyvec *b)
{
	for (size_t i = 0; i < 16; i++) {
		sums even = {vdupq_n_s32(0), vdupq_n_s32(0)};
		sums odd = even;

		UNROLLED
		for (size_t k = 0; k < MLKEM_K; k++) {
			int16x8x2_t x = vld2q_s16(&a->p[k].c[16 * i]);
			int16x8x2_t y = vld2q_s16(&b->p[k].c[16 * i]);

			accumulate(&even, x.val[0], y.val[0]);
			accumulate(&odd, x.val[0], y.val[1]);
			accumulate(&odd, x.val[1], y.val[0]);
			accumulate(&even, x.val[1],
				   multiply(y.val[1], &gammas[i]));
		}

		int16x8x2_t product = {{narrow(&even), narrow(&odd)}};

		vst2q_s16(&h->c[16 * i], product);
	}
}

#endif
