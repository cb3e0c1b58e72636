/* ML-DSA (FIPS 204). See docs/services/mldsa.md. */
#ifndef MLDSA_H
#define MLDSA_H

#include <split.h>

#include "mu.h"
#include "params.h"

/* Statuses, beside those of mu.h. */
#define MLDSA_BAD_SIGNATURE 1
#define MLDSA_GAVE_UP 2

/* A private key. mldsa_restore() derives the rest from the seed. */
typedef struct {
	SPLIT_SECRET uint8_t seed[MLDSA_SEED_BYTES];
	SPLIT_SECRET uint8_t k[32];
	SPLIT_SECRET uint8_t s[MLDSA_L + MLDSA_K][MLDSA_S_BYTES]; /* s1, s2 */
	SPLIT_SECRET uint8_t t0[MLDSA_K][MLDSA_T0_BYTES];
	uint8_t pk[MLDSA_PUBLIC_KEY_BYTES];
	uint8_t pk_hash[MLDSA_KEY_HASH_BYTES];
} mldsa_key;

/* The entropy source. It does not return unless it has filled `out`. */
SPLIT_RANDOM void mldsa_random(uint8_t *out, size_t size);

/* These are entries of the services whose specs name them. */
/* clang-format off */

/* Makes a key, and gives its public half (algorithm 1). */
void mldsa_keygen(
	SPLIT_NEW mldsa_key *key,
	SPLIT_OUT uint8_t pk[MLDSA_PUBLIC_KEY_BYTES]);

/* Makes the key that a seed stands for. */
void mldsa_import_key(
	SPLIT_NEW mldsa_key *key,
	SPLIT_SECRET SPLIT_CHOSEN("whoever imports a key knows it already")
	const uint8_t seed[MLDSA_SEED_BYTES]);

/* Gives the public half of a key. */
void mldsa_public_key(
	SPLIT_OUT uint8_t pk[MLDSA_PUBLIC_KEY_BYTES],
	SPLIT_HANDLE const mldsa_key *key);

/* Gives the hash of a public key, tr, with which each mu begins. */
void mldsa_hash_public_key(
	SPLIT_OUT uint8_t key_hash[MLDSA_KEY_HASH_BYTES],
	SPLIT_IN const uint8_t pk[MLDSA_PUBLIC_KEY_BYTES]);

/* Signs the message that mu stands for, hedged (algorithm 2). */
int mldsa_sign(
	SPLIT_OUT uint8_t signature[MLDSA_SIGNATURE_BYTES],
	SPLIT_HANDLE const mldsa_key *key,
	SPLIT_CHOSEN("ML-DSA is unforgeable under chosen messages, and mu is one")
	const uint8_t mu[MLDSA_MU_BYTES]);

/* Succeeds if the signature is right for mu (algorithm 8). */
int mldsa_verify(
	SPLIT_IN const uint8_t signature[MLDSA_SIGNATURE_BYTES],
	SPLIT_IN const uint8_t pk[MLDSA_PUBLIC_KEY_BYTES],
	SPLIT_IN const uint8_t mu[MLDSA_MU_BYTES]);

/* clang-format on */

/* What follows is for other C code in the same program, not for the host. */

/* Algorithm 6: fills in a key of which only the seed is set. */
void mldsa_restore(mldsa_key *key);

/* Algorithm 7. rnd should be fresh and random. */
int mldsa_sign_internal(uint8_t signature[MLDSA_SIGNATURE_BYTES],
			const mldsa_key *key, const uint8_t mu[MLDSA_MU_BYTES],
			const uint8_t rnd[32]);

/* Writes a key in the standard's expanded form (algorithm 24). */
void mldsa_to_expanded(uint8_t sk[MLDSA_EXPANDED_KEY_BYTES],
		       const mldsa_key *key);

#endif
