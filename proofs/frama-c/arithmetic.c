/*
 * Compares the portable reductions, compression and decompression with their
 * definitions (FIPS 203, section 4.2.1), on every value of their domains.
 */
#include <stdio.h>
#include <stdlib.h>

#define MLKEM_PORTABLE
/* NOLINTBEGIN(bugprone-suspicious-include): montgomery() is static */
#include "../../src/mlkem/portable_ntt.c"
#include "../../src/mlkem/portable_poly.c"
/* NOLINTEND(bugprone-suspicious-include) */

/* No larger argument is sure to leave x - multiple * q within an int32_t. */
#define MONTGOMERY_MAX (INT32_MAX - 32768 * MLKEM_Q)

static void expect(int holds, const char *what, int64_t x, unsigned d)
{
	if (!holds) {
		printf("%s is wrong for x = %lld, d = %u\n", what, (long long)x,
		       d);
		exit(1);
	}
}

static int64_t residue(int64_t x)
{
	return (x % MLKEM_Q + MLKEM_Q) % MLKEM_Q;
}

/* a / b to the nearest integer, with halves going up. */
static int64_t rounded(int64_t a, int64_t b)
{
	return (2 * a + b) / (2 * b);
}

static poly counting_from(int first, int last)
{
	poly f;

	for (int i = 0; i < MLKEM_N; i++)
		f.c[i] = (int16_t)(first + i < last ? first + i : last);
	return f;
}

static void check_montgomery(void)
{
	for (int32_t x = -MONTGOMERY_MAX; x <= MONTGOMERY_MAX; x++) {
		int64_t excess = montgomery(x) * INT64_C(65536) - x;

		expect(excess % MLKEM_Q == 0 &&
			       llabs(excess) <= 32768 * MLKEM_Q,
		       "montgomery", x, 0);
	}
}

static void check_reduce_and_compress(const poly *f)
{
	poly g = *f;

	mlkem_poly_reduce(&g);
	for (int i = 0; i < MLKEM_N; i++)
		expect(g.c[i] == residue(f->c[i]), "mlkem_poly_reduce", f->c[i],
		       0);
	for (unsigned d = 1; d <= 11; d++) {
		g = *f;
		mlkem_poly_compress(&g, d);
		for (int i = 0; i < MLKEM_N; i++) {
			int64_t y = rounded(residue(f->c[i]) << d, MLKEM_Q);

			expect(g.c[i] == y % (1 << d), "mlkem_poly_compress",
			       f->c[i], d);
		}
	}
}

static void check_decompress(unsigned d)
{
	for (int first = 0; first < 1 << d; first += MLKEM_N) {
		poly f = counting_from(first, (1 << d) - 1);
		poly g = f;

		mlkem_poly_decompress(&g, d);
		for (int i = 0; i < MLKEM_N; i++)
			expect(g.c[i] == rounded((int64_t)f.c[i] * MLKEM_Q,
						 1 << d),
			       "mlkem_poly_decompress", f.c[i], d);
	}
}

int main(void)
{
	for (int first = INT16_MIN; first < INT16_MAX; first += MLKEM_N) {
		poly f = counting_from(first, INT16_MAX);

		check_reduce_and_compress(&f);
	}
	for (unsigned d = 1; d <= 11; d++)
		check_decompress(d);
	check_montgomery();
	return 0;
}
