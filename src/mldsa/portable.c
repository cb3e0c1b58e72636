/* The portable back end. */
#include "poly.h"

#ifndef MLDSA_NEON
#include "zetas.h"

/* z 2^32 mod q, of magnitude below q. */
#define LIFTED(z) ((int32_t)((z) * 4294967296LL % MLDSA_Q))

static const int32_t zetas[MLDSA_N] = {ZETAS(LIFTED)};

/* x / 2^32 mod q, of magnitude at most q/2 + |x| / 2^32. */
static inline int32_t montgomery(int64_t x)
{
	const int32_t multiple = (int32_t)((uint32_t)x * Q_INVERSE);

	return (int32_t)((x - (int64_t)multiple * MLDSA_Q) >> 32);
}

void mldsa_ntt(poly *f)
{
	size_t m = 1;

	for (size_t length = MLDSA_N / 2; length > 0; length >>= 1)
		for (size_t start = 0; start < MLDSA_N;
		     start += 2 * length, m++)
			for (size_t j = start; j < start + length; j++) {
				const int32_t t = montgomery(
					(int64_t)f->c[j + length] * zetas[m]);

				f->c[j + length] = f->c[j] - t;
				f->c[j] += t;
			}
}

/* The sums are not reduced, since 256 times 3q/4 still fits. */
void mldsa_inverse_ntt(poly *f)
{
	size_t m = MLDSA_N - 1;

	for (size_t length = 1; length < MLDSA_N; length <<= 1)
		for (size_t start = 0; start < MLDSA_N;
		     start += 2 * length, m--)
			for (size_t j = start; j < start + length; j++) {
				const int32_t difference =
					f->c[j + length] - f->c[j];

				f->c[j] += f->c[j + length];
				f->c[j + length] = montgomery(
					(int64_t)difference * zetas[m]);
			}
	for (size_t j = 0; j < MLDSA_N; j++)
		f->c[j] = montgomery((int64_t)f->c[j] * LIFTED(SCALE));
}

void mldsa_dot(poly *h, const poly *a, const poly *b, size_t count)
{
	for (size_t i = 0; i < MLDSA_N; i++) {
		int64_t sum = 0;

		for (size_t k = 0; k < count; k++)
			sum += (int64_t)a[k].c[i] * b[k].c[i];
		h->c[i] = montgomery(sum);
	}
}

size_t mldsa_take_uniform(poly *f, size_t count,
			  const uint8_t block[SHAKE128_RATE])
{
	return take_candidates(f, count, block, SHAKE128_RATE);
}

void mldsa_decode(poly *f, const uint8_t *in, unsigned bits, int32_t top)
{
	uint32_t pending = 0;
	unsigned count = 0;

	for (size_t i = 0; i < MLDSA_N; i++) {
		for (; count < bits; count += 8)
			pending |= (uint32_t)*in++ << count;
		f->c[i] = top - (int32_t)(pending & ((1U << bits) - 1));
		pending >>= bits;
		count -= bits;
	}
}

#endif
