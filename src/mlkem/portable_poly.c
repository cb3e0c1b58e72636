/* The portable back end's work on one coefficient at a time. */
#include "poly.h"

#ifndef MLKEM_NEON

#define Q_RECIPROCAL 330282857U /* ceil(2^40 / q) */

/* floor(x / q) for x < 2^28, without a division. */
static uint32_t quotient(uint32_t x)
{
	return (uint32_t)((uint64_t)x * Q_RECIPROCAL >> 40);
}

/* The same residue, between 0 and 20q. */
static uint32_t positive(int16_t x)
{
	return (uint32_t)(x + 10 * MLKEM_Q);
}

void mlkem_poly_add(poly *f, const poly *g)
{
	for (size_t i = 0; i < MLKEM_N; i++)
		f->c[i] = (int16_t)(f->c[i] + g->c[i]);
}

void mlkem_poly_subtract(poly *f, const poly *g)
{
	for (size_t i = 0; i < MLKEM_N; i++)
		f->c[i] = (int16_t)(f->c[i] - g->c[i]);
}

void mlkem_poly_reduce(poly *f)
{
	for (size_t i = 0; i < MLKEM_N; i++) {
		uint32_t x = positive(f->c[i]);

		f->c[i] = (int16_t)(x - quotient(x) * MLKEM_Q);
	}
}

void mlkem_poly_compress(poly *f, unsigned d)
{
	for (size_t i = 0; i < MLKEM_N; i++) {
		uint32_t x = (positive(f->c[i]) << d) + (MLKEM_Q >> 1);

		f->c[i] = (int16_t)(quotient(x) & ((1U << d) - 1));
	}
}

void mlkem_poly_decompress(poly *f, unsigned d)
{
	for (size_t i = 0; i < MLKEM_N; i++) {
		/* For d = 1 this is a bit of the message, times a constant. */
		uint32_t y = value_barrier((uint32_t)f->c[i]);

		f->c[i] = (int16_t)((y * MLKEM_Q + (1U << (d - 1))) >> d);
	}
}

void mlkem_poly_encode(uint8_t *out, const poly *f, unsigned d)
{
	uint32_t window = 0;
	unsigned bits = 0;

	for (size_t i = 0; i < MLKEM_N; i++) {
		window |= (uint32_t)f->c[i] << bits;
		for (bits += d; bits >= 8; bits -= 8) {
			*out++ = (uint8_t)window;
			window >>= 8;
		}
	}
}

void mlkem_poly_decode(poly *f, const uint8_t *in, unsigned d)
{
	uint32_t window = 0;
	unsigned bits = 0;

	for (size_t i = 0; i < MLKEM_N; i++) {
		for (; bits < d; bits += 8)
			window |= (uint32_t)*in++ << bits;
		f->c[i] = (int16_t)(window & ((1U << d) - 1));
		window >>= d;
		bits -= d;
	}
}

size_t mlkem_poly_take_uniform(poly *f, size_t count,
			       const uint8_t block[SHAKE128_RATE])
{
	for (size_t i = 0; i < SHAKE128_RATE; i += 3) {
		int d1 = block[i] | (block[i + 1] & 15) << 8;
		int d2 = block[i + 1] >> 4 | block[i + 2] << 4;

		if (d1 < MLKEM_Q && count < MLKEM_N)
			f->c[count++] = (int16_t)d1;
		if (d2 < MLKEM_Q && count < MLKEM_N)
			f->c[count++] = (int16_t)d2;
	}
	return count;
}

void mlkem_poly_sample_cbd(poly *f, const uint8_t *in, unsigned eta)
{
	mlkem_poly_decode(f, in, 2 * eta);
	for (size_t i = 0; i < MLKEM_N; i++) {
		int bits = f->c[i];
		int sum = 0;

		for (unsigned j = 0; j < eta; j++)
			sum += (bits >> j & 1) - (bits >> (eta + j) & 1);
		f->c[i] = (int16_t)sum;
	}
}

#endif
