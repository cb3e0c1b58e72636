/*
 * Polynomials of Z_q[X] / (X^256 + 1).
 *
 * A coefficient is any int32_t of the right residue, within the stated bound.
 * The back ends agree modulo q, in the standard's order. Time depends on the
 * data only where a comment says so.
 */
#ifndef MLDSA_POLY_H
#define MLDSA_POLY_H

#include <stdbool.h>

#include "../keccak/sponge.h"
#include "params.h"

#ifdef MLDSA_NEON
/* It converts to int32x4_t, whose header is slow to read in every file. */
typedef int32_t vector32 __attribute__((vector_size(16)));

typedef union {
	int32_t c[MLDSA_N];
	vector32 v[MLDSA_N / 4];
} poly;
#else
typedef struct {
	int32_t c[MLDSA_N];
} poly;
#endif

/* Algorithm 14 on each three bytes, until f is full. Returns the new count. */
static inline size_t take_candidates(poly *f, size_t count, const uint8_t *in,
				     size_t size)
{
	for (size_t i = 0; i < size && count < MLDSA_N; i += 3) {
		const int32_t candidate =
			in[i] | in[i + 1] << 8 | (in[i + 2] & 127) << 16;

		if (candidate < MLDSA_Q)
			f->c[count++] = candidate;
	}
	return count;
}

/* What a back end provides. */

/* Algorithm 41. In: |c| <= q. Out: |c| < 6q. */
void mldsa_ntt(poly *f);

/*
 * The sum of `count` products, divided by 2^32. In: |c| < 6q, and in all but
 * one of a, |c| < q; count <= 8. Out: |c| < 3q/4.
 */
void mldsa_dot(poly *h, const poly *a, const poly *b, size_t count);

/*
 * Algorithm 42, times 2^32. In: |c| < 3q/4. Out: |c| < 7q/8, so a coefficient
 * whose true magnitude is below q/8 comes out as itself.
 */
void mldsa_inverse_ntt(poly *f);

/*
 * The loop of algorithm 30 over one block. f has `count` coefficients so far;
 * returns the new count. Its time depends on the block.
 */
size_t mldsa_take_uniform(poly *f, size_t count,
			  const uint8_t block[SHAKE128_RATE]);

/* Algorithm 19: each coefficient is `top` less its bits, which are at most 20.
 */
void mldsa_decode(poly *f, const uint8_t *in, unsigned bits, int32_t top);

/* rounding.c. In each, the polynomials are distinct. */

/* These two do not reduce: the result must fit. */
void mldsa_add(poly *f, const poly *g);
void mldsa_subtract(poly *f, const poly *g);

/* Whether any |c| >= bound. In: |c| < 2^30. */
bool mldsa_exceeds(const poly *f, int32_t bound);

/* Algorithms 35 and 36. In: |c| < q, in f, which keeps the low part. */
void mldsa_power2round(poly *high, poly *f);
void mldsa_decompose(poly *high, poly *f);

/*
 * Algorithm 39, from the parts of w: `low` is w0 - c s2 + c t0, and `high` is
 * w1, which becomes the hint. Returns its number of ones.
 */
uint32_t mldsa_make_hint(poly *high, const poly *low);

/* Algorithm 40 where the hint is one. Its time depends on the coefficient. */
void mldsa_use_hint(poly *high, const poly *low, uint8_t index);

/* encoding.c: algorithms 16 and 17, for what has each name. */
void mldsa_encode_t1(uint8_t out[MLDSA_T1_BYTES], const poly *f);
void mldsa_encode_t0(uint8_t out[MLDSA_T0_BYTES], const poly *f);
void mldsa_encode_s(uint8_t out[MLDSA_S_BYTES], const poly *f);
void mldsa_encode_z(uint8_t out[MLDSA_Z_BYTES], const poly *f);
void mldsa_encode_w1(uint8_t out[MLDSA_W1_BYTES], const poly *f);

/* Algorithm 20. Its time depends on the hint, which has at most omega ones. */
void mldsa_encode_hints(uint8_t out[MLDSA_HINT_BYTES],
			const poly hint[MLDSA_K]);

/* The checks of algorithm 21: whether this is the one encoding of a hint. */
bool mldsa_are_hints(const uint8_t in[MLDSA_HINT_BYTES]);

/* sampling.c */

/* One row of algorithm 32. Its time depends on rho. */
void mldsa_sample_uniform(poly f[MLDSA_L], const uint8_t rho[32], size_t row);

/* One element of algorithm 33. It declassifies which candidates it drops. */
void mldsa_sample_bounded(poly *f, const uint8_t seed[64], size_t index);

/* Algorithm 34. */
void mldsa_sample_mask(poly f[MLDSA_L], const uint8_t seed[64], size_t kappa);

/* Algorithm 29. Its time depends on the commitment. */
void mldsa_sample_in_ball(poly *f,
			  const uint8_t commitment[MLDSA_COMMITMENT_BYTES]);

#endif
