/*
 * Secret permutations. Applying p moves entry i to position p[i]. That is done
 * by sorting on p[i], so that no address depends on p.
 */
#ifndef PERK_PERMUTATION_H
#define PERK_PERMUTATION_H

#include "backend.h"

void perk_identity(uint8_t p[PERK_N]);
void perk_permute_elements(uint16_t v[PERK_N], const uint8_t p[PERK_N]);

/* Applied to the identity, it gives the inverse of p. */
void perk_permute_positions(uint8_t positions[PERK_N], const uint8_t p[PERK_N]);

/* Does both in one sort. */
void perk_permute_both(uint16_t v[restrict PERK_N],
		       uint8_t positions[restrict PERK_N],
		       const uint8_t p[PERK_N]);

#endif
