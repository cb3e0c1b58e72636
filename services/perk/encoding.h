/*
 * The packed parts of keys and signatures. Writing takes constant time. Reading
 * is for public data, and gives false for anything that writing cannot produce.
 */
#ifndef PERK_ENCODING_H
#define PERK_ENCODING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sets.h"

/* One permutation for each round, one after the other. */
typedef struct {
	uint8_t entries[PERK_ROUNDS * PERK_N];
} perk_permutations;

/*
 * Writes elements `first` to `first + count - 1` of a packed list. Those before
 * them must have been written. The rest of the last byte becomes zero.
 */
void perk_pack_elements(uint8_t *packed, size_t first, const uint16_t *elements,
			size_t count);
bool perk_unpack_elements(uint16_t *elements, const uint8_t *packed,
			  size_t first, size_t count);

/* Whether the byte in which a list of so many bits ends is zero after it. */
bool perk_padding_is_zero(const uint8_t *packed, size_t bits);

void perk_pack_permutations(uint8_t packed[PERK_PERMUTATIONS_BYTES],
			    const perk_permutations *all);
bool perk_unpack_permutations(perk_permutations *all,
			      const uint8_t packed[PERK_PERMUTATIONS_BYTES]);

#endif
