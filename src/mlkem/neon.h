/* What the files of the NEON back end share. */
#ifndef MLKEM_NEON_H
#define MLKEM_NEON_H

#include "../common/neon.h"
#include "poly.h"

/* Eight at a time, so that an in-order core has work while results are due. */
#define FOR_EACH_VECTOR(i)                                                     \
	for (size_t group = 0; group < MLKEM_N / 8; group += 8)                \
	UNROLLED for (size_t i = group; (i) != group + 8; (i)++)

typedef union {
	int16_t c[8];
	int16x8_t v;
} lanes16;

/* Constants z, each with round(2^15 z / q) for Barrett's multiplication. */
typedef struct {
	lanes16 z;
	lanes16 ratio;
} factor;

#define RATIO(z)                                                               \
	(((z) * 65536 + ((z) < 0 ? -MLKEM_Q : MLKEM_Q)) / (2 * MLKEM_Q))
/* clang-format off */
#define FACTOR(a, b, c, d, e, f, g, h)                                         \
	{{{a, b, c, d, e, f, g, h}},                                           \
	 {{RATIO(a), RATIO(b), RATIO(c), RATIO(d),                             \
	   RATIO(e), RATIO(f), RATIO(g), RATIO(h)}}}
/* clang-format on */
#define ALL(z) FACTOR(z, z, z, z, z, z, z, z)

/* x z mod q, of magnitude below q, for any x. */
static inline int16x8_t multiply(int16x8_t x, const factor *by)
{
	return vmlsq_n_s16(vmulq_s16(x, by->z.v), vqrdmulhq_s16(x, by->ratio.v),
			   MLKEM_Q);
}

/* The same for z = 1. */
static inline int16x8_t shrink(int16x8_t x)
{
	return vmlsq_n_s16(x, vqrdmulhq_n_s16(x, RATIO(1)), MLKEM_Q);
}

#endif
