/*
 * Work on each coefficient alone. Both back ends use these loops, which have
 * 32-bit operations only and no branch, so that compilers vectorise them.
 */
#include "poly.h"

/* A high part is a quotient by 2 gamma2, which is 2^9 times DIVISOR. */
#define DIVISOR (MLDSA_GAMMA2 / 256)
/* Exact below 2^25 / DIVISOR, which is more than any (q + gamma2) / 2^9. */
#define RECIPROCAL ((1 << 25) / DIVISOR + 1)

/* -1 if x is negative, and otherwise 0. */
static inline int32_t sign_mask(int32_t x)
{
	return -(int32_t)((uint32_t)x >> 31);
}

static inline int32_t least_residue(int32_t x)
{
	return x + (sign_mask(x) & MLDSA_Q);
}

void mldsa_add(poly *restrict f, const poly *restrict g)
{
	UNROLLED
	for (size_t i = 0; i < MLDSA_N; i++)
		f->c[i] += g->c[i];
}

void mldsa_subtract(poly *restrict f, const poly *restrict g)
{
	UNROLLED
	for (size_t i = 0; i < MLDSA_N; i++)
		f->c[i] -= g->c[i];
}

bool mldsa_exceeds(const poly *f, int32_t bound)
{
	uint32_t signs = 0;

	UNROLLED
	for (size_t i = 0; i < MLDSA_N; i++)
		signs |= (uint32_t)(bound - 1 - f->c[i]) |
			 (uint32_t)(bound - 1 + f->c[i]);
	return value_barrier(signs) >> 31;
}

void mldsa_power2round(poly *restrict high, poly *restrict f)
{
	for (size_t i = 0; i < MLDSA_N; i++) {
		const int32_t r = least_residue(f->c[i]);
		const int32_t r1 = (r + (1 << (MLDSA_D - 1)) - 1) >> MLDSA_D;

		high->c[i] = r1;
		f->c[i] = r - r1 * (1 << MLDSA_D);
	}
}

void mldsa_decompose(poly *restrict high, poly *restrict f)
{
	UNROLLED
	for (size_t i = 0; i < MLDSA_N; i++) {
		const int32_t r = least_residue(f->c[i]);
		const uint32_t scaled = (uint32_t)(r + MLDSA_GAMMA2 - 1) >> 9;
		const int32_t r1 = (int32_t)(scaled * RECIPROCAL >> 25);
		/* The last part stands for q - 1, and wraps round to zero. */
		const int32_t wraps = sign_mask(MLDSA_PARTS - 1 - r1);

		high->c[i] = r1 & ~wraps;
		f->c[i] = r - r1 * (2 * MLDSA_GAMMA2) + wraps;
	}
}

uint32_t mldsa_make_hint(poly *restrict high, const poly *restrict low)
{
	uint32_t ones = 0;

	for (size_t i = 0; i < MLDSA_N; i++) {
		/* Only part zero reaches down to -gamma2 itself. */
		const int32_t above_least =
			low->c[i] + MLDSA_GAMMA2 + sign_mask(-high->c[i]);
		const int32_t below_most = MLDSA_GAMMA2 - low->c[i];
		const uint32_t is_outside =
			((uint32_t)above_least | (uint32_t)below_most) >> 31;

		high->c[i] = (int32_t)is_outside;
		ones += is_outside;
	}
	return ones;
}

void mldsa_use_hint(poly *high, const poly *low, uint8_t index)
{
	const int32_t r1 = high->c[index];

	if (low->c[index] > 0)
		high->c[index] = r1 == MLDSA_PARTS - 1 ? 0 : r1 + 1;
	else
		high->c[index] = r1 == 0 ? MLDSA_PARTS - 1 : r1 - 1;
}
