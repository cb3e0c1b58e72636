#include "encoding.h"

#include "../../src/common/bytes.h"

/* Appends a value of 8 to 16 bits, least significant bit first. */
static void put_bits(uint8_t *packed, size_t index, size_t bits, uint32_t value)
{
	const size_t start = index * bits;
	const size_t shift = start & 7;
	uint8_t *bytes = packed + (start >> 3);

	value <<= shift;
	if (shift)
		value |= bytes[0];
	for (size_t i = 0; 8 * i < shift + bits; i++)
		bytes[i] = (uint8_t)(value >> 8 * i);
}

static uint32_t get_bits(const uint8_t *packed, size_t index, size_t bits)
{
	const size_t start = index * bits;
	const size_t shift = start & 7;
	const uint8_t *bytes = packed + (start >> 3);
	uint32_t value = 0;

	for (size_t i = 0; 8 * i < shift + bits; i++)
		value |= (uint32_t)bytes[i] << 8 * i;
	return value >> shift & ((1U << bits) - 1);
}

void perk_pack_elements(uint8_t *packed, size_t first, const uint16_t *elements,
			size_t count)
{
	for (size_t i = 0; i < count; i++)
		put_bits(packed, first + i, PERK_ELEMENT_BITS, elements[i]);
}

bool perk_unpack_elements(uint16_t *elements, const uint8_t *packed,
			  size_t first, size_t count)
{
	bool valid = true;

	for (size_t i = 0; i < count; i++) {
		elements[i] = (uint16_t)get_bits(packed, first + i,
						 PERK_ELEMENT_BITS);
		valid &= elements[i] < PERK_Q;
	}
	return valid;
}

bool perk_padding_is_zero(const uint8_t *packed, size_t bits)
{
	return (bits & 7) == 0 || packed[bits >> 3] >> (bits & 7) == 0;
}

#ifdef PERK_SHORT

/*
 * The lexicographic rank is a number whose digit i, in base n - i, counts the
 * later entries that are below p[i].
 */
static void rank(uint8_t number[PERK_RANK_BYTES], const uint8_t p[PERK_N])
{
	for (size_t k = 0; k < PERK_RANK_BYTES; k++)
		number[k] = 0;
	for (uint32_t i = 0; i < PERK_N; i++) {
		uint32_t carry = 0;

		for (size_t later = i + 1; later < PERK_N; later++)
			carry += ((uint32_t)p[later] - p[i]) >> 31;
		for (size_t k = 0; k < PERK_RANK_BYTES; k++) {
			carry += number[k] * (PERK_N - i);
			number[k] = (uint8_t)carry;
			carry >>= 8;
		}
	}
}

/* Divides in place, and returns the remainder. */
static uint8_t divide(uint8_t number[PERK_RANK_BYTES], uint32_t divisor)
{
	uint32_t rest = 0;

	for (size_t k = PERK_RANK_BYTES; k-- > 0;) {
		rest = rest << 8 | number[k];
		number[k] = (uint8_t)(rest / divisor);
		rest %= divisor;
	}
	return (uint8_t)rest;
}

static bool unrank(uint8_t p[PERK_N], const uint8_t packed[PERK_RANK_BYTES])
{
	uint8_t number[PERK_RANK_BYTES];
	uint8_t excess = 0;

	memcpy(number, packed, sizeof(number));
	for (uint32_t i = PERK_N; i-- > 0;) {
		p[i] = divide(number, PERK_N - i);
		for (size_t later = i + 1; later < PERK_N; later++)
			p[later] = (uint8_t)(p[later] + (p[later] >= p[i]));
	}
	/* What is left is the rank divided by n!. */
	for (size_t k = 0; k < PERK_RANK_BYTES; k++)
		excess |= number[k];
	return excess == 0;
}

void perk_pack_permutations(uint8_t packed[PERK_PERMUTATIONS_BYTES],
			    const perk_permutations *all)
{
	for (size_t round = 0; round < PERK_ROUNDS; round++)
		rank(&packed[round * PERK_RANK_BYTES],
		     &all->entries[round * PERK_N]);
}

bool perk_unpack_permutations(perk_permutations *all,
			      const uint8_t packed[PERK_PERMUTATIONS_BYTES])
{
	bool valid = true;

	for (size_t round = 0; round < PERK_ROUNDS; round++)
		valid &= unrank(&all->entries[round * PERK_N],
				&packed[round * PERK_RANK_BYTES]);
	return valid;
}

#else

#define PAIRS (PERK_ROUNDS * PERK_N / 2)
#define PAIR_BASE 90U /* the largest whose square fits PERK_PAIR_BITS */

static bool is_permutation(const uint8_t p[PERK_N])
{
	bool seen[UINT8_MAX + 1] = {false};
	bool valid = true;

	for (size_t i = 0; i < PERK_N; i++)
		seen[p[i]] = true;
	for (size_t i = 0; i < PERK_N; i++)
		valid &= seen[i];
	return valid;
}

void perk_pack_permutations(uint8_t packed[PERK_PERMUTATIONS_BYTES],
			    const perk_permutations *all)
{
	for (size_t i = 0; i < PAIRS; i++)
		put_bits(packed, i, PERK_PAIR_BITS,
			 all->entries[2 * i] +
				 PAIR_BASE * all->entries[2 * i + 1]);
}

bool perk_unpack_permutations(perk_permutations *all,
			      const uint8_t packed[PERK_PERMUTATIONS_BYTES])
{
	bool valid = perk_padding_is_zero(packed, PAIRS * PERK_PAIR_BITS);

	for (size_t i = 0; i < PAIRS; i++) {
		const uint32_t pair = get_bits(packed, i, PERK_PAIR_BITS);

		all->entries[2 * i] = (uint8_t)(pair % PAIR_BASE);
		all->entries[2 * i + 1] = (uint8_t)(pair / PAIR_BASE);
	}
	for (size_t round = 0; round < PERK_ROUNDS; round++)
		valid &= is_permutation(&all->entries[round * PERK_N]);
	return valid;
}

#endif
