/*
 * The message representative mu of pure ML-DSA (FIPS 204, algorithms 2 and 7).
 * It is the same for all sets, and needs no secret. See docs/services/mldsa.md.
 */
#ifndef MLDSA_MU_H
#define MLDSA_MU_H

#include <split.h>

#include "../common/bytes.h"

#define MLDSA_MU_BYTES 64
#define MLDSA_KEY_HASH_BYTES 64
#define MLDSA_CONTEXT_MAX 255
#ifndef MLDSA_PIECE_MAX
#define MLDSA_PIECE_MAX 16384
#endif

/* Statuses. */
#define MLDSA_LONG_CONTEXT 3
#define MLDSA_BAD_STATE 4

/* A message that is being hashed. Only mldsa_mu_start() makes one. */
typedef struct {
	uint64_t lanes[25];
	uint64_t next; /* the place in the block, from 1: zeros are no state */
} mldsa_mu_state;

/* These are entries of the services whose specs name them. */
/* clang-format off */

/* Gives mu for a message, a context and the hash of a public key. */
int mldsa_mu(
	SPLIT_OUT uint8_t mu[MLDSA_MU_BYTES],
	SPLIT_IN const uint8_t key_hash[MLDSA_KEY_HASH_BYTES],
	SPLIT_IN SPLIT_LEN(context_size, MLDSA_CONTEXT_MAX) const uint8_t *context,
	size_t context_size,
	SPLIT_IN SPLIT_LEN(size, MLDSA_PIECE_MAX) const uint8_t *message,
	size_t size);

/* Begins the same for a message that comes in pieces, of any length in all. */
int mldsa_mu_start(
	SPLIT_OUT mldsa_mu_state *state,
	SPLIT_IN const uint8_t key_hash[MLDSA_KEY_HASH_BYTES],
	SPLIT_IN SPLIT_LEN(context_size, MLDSA_CONTEXT_MAX) const uint8_t *context,
	size_t context_size);

/* Takes the next piece. */
int mldsa_mu_add(
	SPLIT_CHOSEN("it holds no secret") SPLIT_RELEASE("it holds no secret")
	mldsa_mu_state *state,
	SPLIT_CHOSEN("any message may be hashed")
	SPLIT_LEN(size, MLDSA_PIECE_MAX) const uint8_t *piece,
	size_t size);

/* Gives mu for the pieces so far. */
int mldsa_mu_finish(
	SPLIT_OUT uint8_t mu[MLDSA_MU_BYTES],
	SPLIT_IN const mldsa_mu_state *state);

/* clang-format on */

#endif
