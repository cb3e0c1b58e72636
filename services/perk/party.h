/* What one simulated party does: it permutes a share, and adds its mask. */
#ifndef PERK_PARTY_H
#define PERK_PARTY_H

#include <stdint.h>

#include "sets.h"

/* All that a party's permutation and mask come from. */
typedef struct {
	uint8_t salt[PERK_SALT_BYTES];
	uint8_t seed[PERK_SEED_BYTES];
} perk_party;

void perk_party_run(uint16_t share[PERK_N], const perk_party *party);

/* The same, while its permutation also moves `positions`. */
void perk_party_run_tracked(uint16_t share[PERK_N], uint8_t positions[PERK_N],
			    const perk_party *party);

/* Party 0's permutation is `first`. Only its mask comes from its seed. */
void perk_party_run_first(uint16_t share[PERK_N], const uint8_t first[PERK_N],
			  const perk_party *party);
void perk_party_mask(uint16_t mask[PERK_N], const perk_party *party);

#endif
