/*
 * Polynomials of Z_q[X] / (X^256 + 1): what a back end provides.
 *
 * A coefficient is any int16_t of the right residue, within the stated bound.
 * Each function is exactly its FIPS 203 namesake modulo q, in the standard's
 * order and with no Montgomery factor, so back ends can be mixed and compared.
 * Only mlkem_poly_take_uniform takes a time that depends on its data.
 */
#ifndef MLKEM_POLY_H
#define MLKEM_POLY_H

#include "../keccak/sponge.h"
#include "bytes.h"

/* It converts to int16x8_t, whose header is slow to read in every file. */
typedef int16_t vector16 __attribute__((vector_size(16)));

typedef union {
	int16_t c[MLKEM_N];
	vector16 v[MLKEM_N / 8];
} poly;

typedef struct {
	poly p[MLKEM_K];
} polyvec;

/* Algorithm 9. In: |c| <= q. Out: |c| < 8q. */
void mlkem_poly_ntt(poly *f);

/* Algorithm 10. In: |c| < q. Out: |c| < 8q. */
void mlkem_poly_inverse_ntt(poly *f);

/* Algorithm 11, summed. In: 0 <= a < 4096, |b| < 8q. Out: |c| < q. */
void mlkem_poly_dot(poly *h, const polyvec *a, const polyvec *b);

/* These two do not reduce: the result must fit. f and g are distinct. */
void mlkem_poly_add(poly *f, const poly *g);
void mlkem_poly_subtract(poly *f, const poly *g);

/* In: any. Out: 0 <= c < q. */
void mlkem_poly_reduce(poly *f);

/* Equation 4.7, for d <= 11. In: any. Out: 0 <= c < 2^d. */
void mlkem_poly_compress(poly *f, unsigned d);

/* Equation 4.8, for d <= 11. In: 0 <= c < 2^d. Out: 0 <= c < q. */
void mlkem_poly_decompress(poly *f, unsigned d);

/* Algorithms 5 and 6, between 32d bytes and 0 <= c < 2^d, for d <= 12. */
void mlkem_poly_encode(uint8_t *out, const poly *f, unsigned d);
void mlkem_poly_decode(poly *f, const uint8_t *in, unsigned d);

/*
 * The loop of algorithm 7 over one block. f has `count` coefficients so far;
 * returns the new count.
 */
size_t mlkem_poly_take_uniform(poly *f, size_t count,
			       const uint8_t block[SHAKE128_RATE]);

/* Algorithm 8, from 64 eta bytes, for eta of 2 or 3. Out: |c| <= eta. */
void mlkem_poly_sample_cbd(poly *f, const uint8_t *in, unsigned eta);

#endif
