/* The portable back end's NTT and products, on Montgomery's reduction. */
#include "poly.h"

#ifndef MLKEM_NEON

#define Q_INVERSE 62209U /* q^-1 mod 2^16 */
#define R (-1044)	 /* 2^16 mod q */
#define R_SQUARED 1353	 /* 2^32 mod q */
#define R_OVER_128 512	 /* 2^16 / 128 mod q */

/* 17^BitRev7(i) R mod q */
static const int16_t zetas[128] = {
	-1044, -758,  -359,  -1517, 1493,  1422,  287,	 202,	-171,  622,
	1577,  182,   962,   -1202, -1474, 1468,  573,	 -1325, 264,   383,
	-829,  1458,  -1602, -130,  -681,  1017,  732,	 608,	-1542, 411,
	-205,  -1571, 1223,  652,   -552,  1015,  -1293, 1491,	-282,  -1544,
	516,   -8,    -320,  -666,  -1618, -1162, 126,	 1469,	-853,  -90,
	-271,  830,   107,   -1421, -247,  -951,  -398,	 961,	-1508, -725,
	448,   -1065, 677,   -1275, -1103, 430,	  555,	 843,	-1251, 871,
	1550,  105,   422,   587,   177,   -235,  -291,	 -460,	1574,  1653,
	-246,  778,   1159,  -147,  -777,  1483,  -602,	 1119,	-1590, 644,
	-872,  349,   418,   329,   -156,  -75,	  817,	 1097,	603,   610,
	1322,  -1285, -1465, 384,   -1215, -136,  1218,	 -1335, -874,  220,
	-1187, -1659, -1185, -1530, -1278, 794,	  -1510, -854,	-870,  478,
	-108,  -308,  996,   991,   958,   -1460, 1522,	 1628};

/* x / R mod q, of magnitude at most |x| / 2^16 + q / 2. */
static int16_t montgomery(int32_t x)
{
	int16_t multiple = (int16_t)((uint32_t)x * Q_INVERSE);

	return (int16_t)((x - (int32_t)multiple * MLKEM_Q) >> 16);
}

void mlkem_poly_ntt(poly *f)
{
	size_t i = 1;

	for (size_t len = 128; len >= 2; len >>= 1) {
		for (size_t start = 0; start < MLKEM_N; start += 2 * len) {
			int32_t zeta = zetas[i++];

			for (size_t j = start; j < start + len; j++) {
				int16_t t = montgomery(zeta * f->c[j + len]);

				f->c[j + len] = (int16_t)(f->c[j] - t);
				f->c[j] = (int16_t)(f->c[j] + t);
			}
		}
	}
}

void mlkem_poly_inverse_ntt(poly *f)
{
	size_t i = 127;

	for (size_t len = 2; len <= 128; len <<= 1) {
		for (size_t start = 0; start < MLKEM_N; start += 2 * len) {
			int32_t zeta = zetas[i--];

			for (size_t j = start; j < start + len; j++) {
				int32_t a = f->c[j];
				int32_t b = f->c[j + len];

				f->c[j] = montgomery(R * (a + b));
				f->c[j + len] = montgomery(zeta * (b - a));
			}
		}
	}
	for (size_t j = 0; j < MLKEM_N; j++)
		f->c[j] = montgomery(R_OVER_128 * f->c[j]);
}

void mlkem_poly_dot(poly *h, const polyvec *a, const polyvec *b)
{
	for (size_t i = 0; i < MLKEM_N; i += 2) {
		/* The moduli X^2 - gamma come in pairs of opposite sign. */
		int32_t zeta = zetas[64 + (i >> 2)];
		int32_t gamma = i & 2 ? -zeta : zeta;
		/* Of 1, X and X^2. Each stays below 2k 2^12 8q < 2^30. */
		int32_t sum[3] = {0};

		for (size_t k = 0; k < MLKEM_K; k++) {
			const int16_t *x = &a->p[k].c[i];
			const int16_t *y = &b->p[k].c[i];

			sum[0] += x[0] * y[0];
			sum[1] += x[0] * y[1] + x[1] * y[0];
			sum[2] += x[1] * y[1];
		}
		sum[0] += gamma * montgomery(sum[2]);
		h->c[i] = montgomery(R_SQUARED * montgomery(sum[0]));
		h->c[i + 1] = montgomery(R_SQUARED * montgomery(sum[1]));
	}
}

#endif
