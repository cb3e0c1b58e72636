/* Fiat-Shamir: two hashes of the transcript give the challenges. */
#ifndef PERK_CHALLENGE_H
#define PERK_CHALLENGE_H

#include "hash.h"

typedef struct {
	uint16_t kappa[PERK_ROUNDS][PERK_T]; /* from h1; never all zero */
	uint16_t hidden[PERK_ROUNDS];	     /* from h2; a party */
} perk_challenges;

/* How both h1 and h2 begin. */
void perk_start_transcript(perk_hash *hash, const uint8_t salt[PERK_SALT_BYTES],
			   const uint8_t *message, size_t message_size,
			   const uint8_t pk[PERK_PUBLIC_KEY_BYTES]);

/* Each reads only the first PERK_SEED_BYTES of its hash. */
void perk_first_challenge(perk_challenges *challenges,
			  const uint8_t h1[PERK_HASH_BYTES]);
void perk_second_challenge(perk_challenges *challenges,
			   const uint8_t h2[PERK_HASH_BYTES]);

#endif
