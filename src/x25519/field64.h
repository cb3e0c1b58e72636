/* Products modulo 2^255 - 19, in five limbs of 51 bits. See field.h. */
#ifndef X25519_FIELD64_H
#define X25519_FIELD64_H

#include "../common/bytes.h"

#define LIMBS 5
#define LIMB_BITS(i) 51

typedef uint64_t limb;
__extension__ typedef unsigned __int128 wide;

typedef struct {
	limb at[LIMBS];
} element;

/* Each sum is below 2^115, and the last below 2^110, so 19 carries fit. */
static inline void carry_sums(element *out, wide sum[LIMBS])
{
	const limb mask = ((limb)1 << 51) - 1;

	UNROLLED
	for (size_t i = 0; i < LIMBS - 1; i++) {
		sum[i + 1] += (limb)(sum[i] >> 51);
		out->at[i] = (limb)sum[i] & mask;
	}
	out->at[4] = (limb)sum[4] & mask;
	out->at[0] += 19 * (limb)(sum[4] >> 51);
	out->at[1] += out->at[0] >> 51;
	out->at[0] &= mask;
}

static void multiply(element *out, const element *a, const element *b)
{
	wide sum[LIMBS] = {0};
	element result;

	UNROLLED
	for (size_t j = 0; j < LIMBS; j++) {
		const limb wrapped = 19 * b->at[j];

		UNROLLED
		for (size_t i = 0; i < LIMBS; i++)
			if (i + j < LIMBS)
				sum[i + j] += (wide)a->at[i] * b->at[j];
			else
				sum[i + j - LIMBS] += (wide)a->at[i] * wrapped;
	}
	carry_sums(&result, sum);
	*out = result;
}

static void square(element *out, const element *a)
{
	wide sum[LIMBS] = {0};
	element result;

	UNROLLED
	for (size_t j = 0; j < LIMBS; j++) {
		const limb wrapped = 19 * a->at[j];

		UNROLLED
		for (size_t i = 0; i <= j; i++) {
			const limb left = i < j ? 2 * a->at[i] : a->at[i];

			if (i + j < LIMBS)
				sum[i + j] += (wide)left * a->at[j];
			else
				sum[i + j - LIMBS] += (wide)left * wrapped;
		}
	}
	carry_sums(&result, sum);
	*out = result;
}

#endif
