/* One round of the proof, as far as signer and verifier compute it alike. */
#ifndef PERK_ROUND_H
#define PERK_ROUND_H

#include "hash.h"

typedef struct {
	uint8_t salt[PERK_SALT_BYTES];
	/* Party 0's permutation, which makes up pi with those of the others. */
	uint8_t first[PERK_N];
	/* Node i has children 2i + 1 and 2i + 2. Leaves are parties. */
	uint8_t tree[(2 * PERK_PARTIES - 1) * PERK_SEED_BYTES];
} perk_round;

/* Fills the tree from its root. */
void perk_grow_tree(perk_round *round, const uint8_t root[PERK_SEED_BYTES]);

/* Gives the nodes from which all seeds but the hidden party's follow. */
void perk_open_tree(uint8_t path[PERK_DEPTH * PERK_SEED_BYTES],
		    const perk_round *round, size_t hidden);

/* Fills the tree from such nodes. The hidden party's seed is arbitrary. */
void perk_regrow_tree(perk_round *round,
		      const uint8_t path[PERK_DEPTH * PERK_SEED_BYTES],
		      size_t hidden);

/*
 * Runs all parties on zero, which gives the sum of their permuted masks. The
 * positions are moved by every party but party 0, so `first` need not be set.
 */
void perk_sum_masks(uint16_t sum[PERK_N], uint8_t positions[PERK_N],
		    const perk_round *round);

/* Passes the share through the party with this index. */
void perk_advance_share(uint16_t share[PERK_N], const perk_round *round,
			size_t index);

void perk_commit_to_party(uint8_t commitment[PERK_HASH_BYTES],
			  const perk_round *round, uint8_t number,
			  size_t party);

/* The commitments of an odd party and of the one before, in that order. */
void perk_commit_to_pair(uint8_t commitments[2 * PERK_HASH_BYTES],
			 const perk_round *round, uint8_t number, size_t party);

/* The commitment to A times the sum of the masks. */
void perk_commit_to_image(uint8_t commitment[PERK_HASH_BYTES],
			  const perk_round *round, uint8_t number,
			  const uint16_t image[PERK_M]);

#endif
