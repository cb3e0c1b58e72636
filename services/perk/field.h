/* Integers modulo PERK_Q, without a division or a branch. */
#ifndef PERK_FIELD_H
#define PERK_FIELD_H

#include "../../src/common/bytes.h"
#include "sets.h"

#define PERK_ELEMENT_MASK ((1U << PERK_ELEMENT_BITS) - 1)

/* x mod q, for x < 2q. */
static inline uint16_t perk_reduce_once(uint32_t x)
{
	const uint32_t less = x - PERK_Q;

	return (uint16_t)(less + (PERK_Q & value_barrier(0 - (less >> 31))));
}

/* x mod q, for any x. Barrett's quotient is at most one too small. */
static inline uint16_t perk_reduce(uint32_t x)
{
	const uint64_t reciprocal = ((uint64_t)1 << 32) / PERK_Q;

	return perk_reduce_once(x - (uint32_t)(x * reciprocal >> 32) * PERK_Q);
}

#endif
