/* Products modulo 2^255 - 19, in ten limbs of 26 and 25 bits. See field.h. */
#ifndef X25519_FIELD32_H
#define X25519_FIELD32_H

#include "../common/bytes.h"

#define LIMBS 10
#define LIMB_BITS(i) (26 - ((unsigned)(i) & 1))

typedef uint32_t limb;
typedef uint64_t wide;

typedef struct {
	limb at[LIMBS];
} element;

/* Each sum is below 2^63. */
static inline void carry_sums(element *out, wide sum[LIMBS])
{
	wide first = 0;

	for (size_t i = 0; i < LIMBS; i++) {
		if (i < LIMBS - 1)
			sum[i + 1] += sum[i] >> LIMB_BITS(i);
		out->at[i] = (limb)sum[i] & ((1U << LIMB_BITS(i)) - 1);
	}
	first = out->at[0] + 19 * (sum[LIMBS - 1] >> 25);
	out->at[0] = (limb)first & ((1U << 26) - 1);
	out->at[1] += (limb)(first >> 26);
}

static void multiply(element *out, const element *a, const element *b)
{
	wide sum[LIMBS] = {0};

	for (size_t j = 0; j < LIMBS; j++) {
		/* A limb is below 3 times 2^26, so this fits. */
		const limb wrapped = 19 * b->at[j];

		for (size_t i = 0; i < LIMBS; i++) {
			/* Two odd limbs each start half a bit late. */
			const limb left = a->at[i] << (i & j & 1);

			if (i + j < LIMBS)
				sum[i + j] += (wide)left * b->at[j];
			else
				sum[i + j - LIMBS] += (wide)left * wrapped;
		}
	}
	carry_sums(out, sum);
}

static void square(element *out, const element *a)
{
	multiply(out, a, a);
}

#endif
