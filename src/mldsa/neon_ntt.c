/*
 * The NEON back end's NTT and products. A transform makes two passes over
 * memory, on eight vectors at a time: of three layers, and of five.
 */
#include "poly.h"

#ifdef MLDSA_NEON
#include "../common/neon.h"
#include "zetas.h"

/* 2^31 z / q, rounded, for Barrett's multiplication. */
#define RATIO(z)                                                               \
	((int32_t)(((z) * 4294967296LL + ((z) < 0 ? -MLDSA_Q : MLDSA_Q)) /     \
		   (2LL * MLDSA_Q)))
#define ITSELF(z) z

static const poly zetas = {{ZETAS(ITSELF)}};
static const poly ratios = {{ZETAS(RATIO)}};

/* Constants z, each with its ratio. */
typedef struct {
	int32x4_t z;
	int32x4_t ratio;
} factor;

INLINED factor in_all_lanes(size_t m)
{
	return (factor){vdupq_n_s32(zetas.c[m]), vdupq_n_s32(ratios.c[m])};
}

/* x z mod q, of magnitude at most q/2 + |x| q / 2^32, for any x. */
INLINED int32x4_t multiply(int32x4_t x, factor by)
{
	return vmlsq_s32(vmulq_s32(x, by.z), vqrdmulhq_s32(x, by.ratio),
			 vdupq_n_s32(MLDSA_Q));
}

INLINED void butterfly(int32x4_t *a, int32x4_t *b, factor zeta)
{
	const int32x4_t t = multiply(*b, zeta);

	*b = vsubq_s32(*a, t);
	*a = vaddq_s32(*a, t);
}

/* The sum is not reduced, since 256 times 3q/4 still fits. */
INLINED void unbutterfly(int32x4_t *a, int32x4_t *b, factor zeta)
{
	const int32x4_t difference = vsubq_s32(*b, *a);

	*a = vaddq_s32(*a, *b);
	*b = multiply(difference, zeta);
}

/* The layer that has zeta m, and the two below it. */
INLINED void three_layers(int32x4_t v[8], size_t m)
{
	UNROLLED
	for (size_t i = 0; i < 4; i++)
		butterfly(&v[i], &v[i + 4], in_all_lanes(m));
	UNROLLED
	for (size_t i = 0; i < 4; i++)
		butterfly(&v[i + (i & 2)], &v[i + (i & 2) + 2],
			  in_all_lanes(2 * m + (i >> 1)));
	UNROLLED
	for (size_t i = 0; i < 4; i++)
		butterfly(&v[2 * i], &v[2 * i + 1], in_all_lanes(4 * m + i));
}

/* The inverse takes the zetas of each layer backwards. */
INLINED void undo_two_layers(int32x4_t v[8], size_t m)
{
	UNROLLED
	for (size_t i = 0; i < 4; i++)
		unbutterfly(&v[2 * i], &v[2 * i + 1],
			    in_all_lanes(4 * m + 3 - i));
	UNROLLED
	for (size_t i = 0; i < 4; i++)
		unbutterfly(&v[i + (i & 2)], &v[i + (i & 2) + 2],
			    in_all_lanes(2 * m + 1 - (i >> 1)));
}

INLINED int32x4x4_t transposed(int32x4_t a, int32x4_t b, int32x4_t c,
			       int32x4_t d)
{
	const int32x4_t ac_low = vzip1q_s32(a, c);
	const int32x4_t bd_low = vzip1q_s32(b, d);
	const int32x4_t ac_high = vzip2q_s32(a, c);
	const int32x4_t bd_high = vzip2q_s32(b, d);

	return (int32x4x4_t){
		{vzip1q_s32(ac_low, bd_low), vzip2q_s32(ac_low, bd_low),
		 vzip1q_s32(ac_high, bd_high), vzip2q_s32(ac_high, bd_high)}};
}

/* The zetas of the last two layers for group `g` of 16, one in each lane. */
INLINED void lane_factors(factor by[3], size_t g)
{
	const int32x4x2_t z = vld2q_s32(&zetas.c[128 + 8 * g]);
	const int32x4x2_t ratio = vld2q_s32(&ratios.c[128 + 8 * g]);

	by[0] = (factor){zetas.v[16 + g], ratios.v[16 + g]};
	by[1] = (factor){z.val[0], ratio.val[0]};
	by[2] = (factor){z.val[1], ratio.val[1]};
}

INLINED void last_layers(vector32 out[4], const int32x4_t in[4], size_t group)
{
	int32x4x4_t t = transposed(in[0], in[1], in[2], in[3]);
	factor by[3];

	lane_factors(by, group);
	butterfly(&t.val[0], &t.val[2], by[0]);
	butterfly(&t.val[1], &t.val[3], by[0]);
	butterfly(&t.val[0], &t.val[1], by[1]);
	butterfly(&t.val[2], &t.val[3], by[2]);
	t = transposed(t.val[0], t.val[1], t.val[2], t.val[3]);
	UNROLLED
	for (size_t i = 0; i < 4; i++)
		out[i] = t.val[i];
}

/* The vectors go in backwards, so that the same table serves. */
INLINED void undo_last_layers(int32x4_t out[4], const vector32 in[4],
			      size_t group)
{
	int32x4x4_t t = transposed(in[3], in[2], in[1], in[0]);
	factor by[3];

	lane_factors(by, 15 - group);
	unbutterfly(&t.val[0], &t.val[1], by[2]);
	unbutterfly(&t.val[2], &t.val[3], by[1]);
	unbutterfly(&t.val[0], &t.val[2], by[0]);
	unbutterfly(&t.val[1], &t.val[3], by[0]);
	t = transposed(t.val[0], t.val[1], t.val[2], t.val[3]);
	UNROLLED
	for (size_t i = 0; i < 4; i++)
		out[i] = t.val[3 - i];
}

void mldsa_ntt(poly *f)
{
	int32x4_t v[8];

	for (size_t column = 0; column < 8; column++) {
		UNROLLED
		for (size_t i = 0; i < 8; i++)
			v[i] = f->v[8 * i + column];
		three_layers(v, 1);
		UNROLLED
		for (size_t i = 0; i < 8; i++)
			f->v[8 * i + column] = v[i];
	}
	for (size_t block = 0; block < 8; block++) {
		vector32 *at = &f->v[8 * block];

		UNROLLED
		for (size_t i = 0; i < 8; i++)
			v[i] = at[i];
		three_layers(v, 8 + block);
		last_layers(&at[0], &v[0], 2 * block);
		last_layers(&at[4], &v[4], 2 * block + 1);
	}
}

void mldsa_inverse_ntt(poly *f)
{
	const factor scale = {vdupq_n_s32(SCALE), vdupq_n_s32(RATIO(SCALE))};
	const factor scaled_zeta = {vdupq_n_s32(SCALED_ZETA),
				    vdupq_n_s32(RATIO(SCALED_ZETA))};
	int32x4_t v[8];

	for (size_t block = 0; block < 8; block++) {
		vector32 *at = &f->v[8 * block];

		undo_last_layers(&v[0], &at[0], 2 * block);
		undo_last_layers(&v[4], &at[4], 2 * block + 1);
		undo_two_layers(v, 15 - block);
		UNROLLED
		for (size_t i = 0; i < 4; i++)
			unbutterfly(&v[i], &v[i + 4], in_all_lanes(15 - block));
		UNROLLED
		for (size_t i = 0; i < 8; i++)
			at[i] = v[i];
	}
	for (size_t column = 0; column < 8; column++) {
		UNROLLED
		for (size_t i = 0; i < 8; i++)
			v[i] = f->v[8 * i + column];
		undo_two_layers(v, 1);
		UNROLLED
		for (size_t i = 0; i < 4; i++) {
			unbutterfly(&v[i], &v[i + 4], scaled_zeta);
			f->v[8 * i + column] = multiply(v[i], scale);
			f->v[8 * (i + 4) + column] = v[i + 4];
		}
	}
}

/* Four sums of products. */
typedef struct {
	int64x2_t low;
	int64x2_t high;
} sums;

INLINED void accumulate(sums *sum, int32x4_t a, int32x4_t b)
{
	sum->low = vmlal_s32(sum->low, vget_low_s32(a), vget_low_s32(b));
	sum->high = vmlal_high_s32(sum->high, a, b);
}

/* Montgomery's reduction. */
INLINED int32x4_t narrow(sums *sum)
{
	const int32x4_t bottom = vuzp1q_s32(vreinterpretq_s32_s64(sum->low),
					    vreinterpretq_s32_s64(sum->high));

	accumulate(sum, vmulq_s32(bottom, vdupq_n_s32((int32_t)Q_INVERSE)),
		   vdupq_n_s32(-MLDSA_Q));
	return vuzp2q_s32(vreinterpretq_s32_s64(sum->low),
			  vreinterpretq_s32_s64(sum->high));
}

void mldsa_dot(poly *h, const poly *a, const poly *b, size_t count)
{
	for (size_t at = 0; at < MLDSA_N / 4; at += 4) {
		sums sum[4];

		UNROLLED
		for (size_t i = 0; i < 4; i++) {
			sum[i] = (sums){vdupq_n_s64(0), vdupq_n_s64(0)};
			accumulate(&sum[i], a->v[at + i], b->v[at + i]);
		}
		for (size_t k = 1; k < count; k++) {
			UNROLLED
			for (size_t i = 0; i < 4; i++)
				accumulate(&sum[i], a[k].v[at + i],
					   b[k].v[at + i]);
		}
		UNROLLED
		for (size_t i = 0; i < 4; i++)
			h->v[at + i] = narrow(&sum[i]);
	}
}

#endif
