/*
 * Arithmetic modulo p = 2^255 - 19, for x25519.c alone.
 *
 * An element is tight if no limb is more than a carry above its width. Products
 * are tight. A sum or a difference needs tight operands, and is less than 3
 * times as large, which a product accepts.
 */
#ifndef X25519_FIELD_H
#define X25519_FIELD_H

#if defined(__SIZEOF_INT128__) && !defined(X25519_PORTABLE)
#include "field64.h"
#else
#include "field32.h"
#endif

#define LIMB_MASK(i) (((limb)1 << LIMB_BITS(i)) - 1)

static inline void add(element *out, const element *a, const element *b)
{
	UNROLLED
	for (size_t i = 0; i < LIMBS; i++)
		out->at[i] = a->at[i] + b->at[i];
}

/* It adds 2p, so that no limb is negative. */
static inline void subtract(element *out, const element *a, const element *b)
{
	UNROLLED
	for (size_t i = 0; i < LIMBS; i++)
		out->at[i] =
			a->at[i] + 2 * (LIMB_MASK(i) - (i ? 0 : 18)) - b->at[i];
}

static inline void scale(element *out, const element *a, uint32_t factor)
{
	wide sum[LIMBS];

	UNROLLED
	for (size_t i = 0; i < LIMBS; i++)
		sum[i] = (wide)a->at[i] * factor;
	carry_sums(out, sum);
}

static inline void swap_if(element *a, element *b, uint32_t bit)
{
	const limb mask = (limb)(int32_t)value_barrier(0 - bit);

	UNROLLED
	for (size_t i = 0; i < LIMBS; i++) {
		const limb difference = mask & (a->at[i] ^ b->at[i]);

		a->at[i] ^= difference;
		b->at[i] ^= difference;
	}
}

/* It ignores the top bit. */
static void from_bytes(element *out, const uint8_t in[32])
{
	uint64_t pending = 0;
	unsigned count = 0;

	for (size_t i = 0; i < LIMBS; i++) {
		for (; count < LIMB_BITS(i); count += 8)
			pending |= (uint64_t)*in++ << count;
		out->at[i] = (limb)pending & LIMB_MASK(i);
		pending >>= LIMB_BITS(i);
		count -= LIMB_BITS(i);
	}
}

/* A tight element is below 2p, so at most one p comes off. */
static void to_bytes(uint8_t out[32], const element *a)
{
	uint64_t pending = 0;
	unsigned count = 0;
	limb carry = 19;

	/* a is at least p if a + 19 reaches 2^255. */
	for (size_t i = 0; i < LIMBS; i++)
		carry = (a->at[i] + carry) >> LIMB_BITS(i);
	carry *= 19;
	for (size_t i = 0; i < LIMBS; i++) {
		carry += a->at[i];
		pending |= (uint64_t)(carry & LIMB_MASK(i)) << count;
		carry >>= LIMB_BITS(i);
		for (count += LIMB_BITS(i); count >= 8; count -= 8) {
			*out++ = (uint8_t)pending;
			pending >>= 8;
		}
	}
	*out = (uint8_t)pending;
}

#endif
