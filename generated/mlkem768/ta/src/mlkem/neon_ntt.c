/*
 * The NEON back end's NTT and products. A transform makes two passes over
 * memory: three layers on eight vectors, and four layers on four.
 */
#include "poly.h"

#include <stdbool.h>

#include "neon_zetas.h"

#define Q_RECIPROCAL_31 645084 /* round(2^31 / q) */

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

/* Eight sums of products. In a dot product they stay below 2k 2^12 8q < 2^30.
 */
typedef struct {
	int32x4_t low;
	int32x4_t high;
} sums;

INLINED void accumulate(sums *sum, int16x8_t a, int16x8_t b, bool is_first)
{
	const int16x4_t a_low = vget_low_s16(a);
	const int16x4_t b_low = vget_low_s16(b);

	if (is_first)
		*sum = (sums){vmull_s16(a_low, b_low), vmull_high_s16(a, b)};
	else
		*sum = (sums){vmlal_s16(sum->low, a_low, b_low),
			      vmlal_high_s16(sum->high, a, b)};
}

static inline int16x8_t low_halves(int32x4_t low, int32x4_t high)
{
	return vuzp1q_s16(vreinterpretq_s16_s32(low),
			  vreinterpretq_s16_s32(high));
}

/* Barrett's reduction. The quotient is within 2/3, so the rest fits 16 bits. */
static inline int16x8_t narrow(sums sum)
{
	const int16x8_t quotient =
		low_halves(vqrdmulhq_n_s32(sum.low, Q_RECIPROCAL_31),
			   vqrdmulhq_n_s32(sum.high, Q_RECIPROCAL_31));

	return vmlsq_n_s16(low_halves(sum.low, sum.high), quotient, MLKEM_Q);
}

/* As vld2q_s16, for which GCC moves registers about. */
static inline int16x8x2_t unzipped(const vector16 v[2])
{
	return (int16x8x2_t){{vuzp1q_s16(v[0], v[1]), vuzp2q_s16(v[0], v[1])}};
}

void mlkem_poly_dot(poly *h, const polyvec *a, const polyvec *b)
{
	for (size_t i = 0; i < 16; i++) {
		/* The coefficients of 1, X and X^2, which is gamma. */
		sums even;
		sums odd;
		sums square;

		UNROLLED
		for (size_t k = 0; k < MLKEM_K; k++) {
			const int16x8x2_t x = unzipped(&a->p[k].v[2 * i]);
			const int16x8x2_t y = unzipped(&b->p[k].v[2 * i]);

			accumulate(&square, x.val[1], y.val[1], k == 0);
			accumulate(&odd, x.val[0], y.val[1], k == 0);
			accumulate(&even, x.val[0], y.val[0], k == 0);
			accumulate(&odd, x.val[1], y.val[0], false);
		}
		accumulate(&even, narrow(square), gammas[i].z.v, false);
		vst2q_s16(&h->c[16 * i],
			  ((int16x8x2_t){{narrow(even), narrow(odd)}}));
	}
}
