/* ML-KEM (FIPS 203). See docs/services/keys.md. */
#ifndef MLKEM_H
#define MLKEM_H

#include "split.h"

#include "params.h"

#define MLKEM_TAG_BYTES 32
#define MLKEM_LABEL_MAX 64

/* A key failed its check. */
#define MLKEM_INVALID_KEY 1

/* A decapsulation key. mlkem_restore() derives the rest from the seed. */
typedef struct {
	uint8_t seed[MLKEM_SEED_BYTES]; /* d || z */
	uint8_t s[MLKEM_VECTOR_BYTES];
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];
	uint8_t ek_hash[32];
} mlkem_key;

/* Another party's encapsulation key, which has passed the modulus check. */
typedef struct {
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];
} mlkem_peer;

typedef struct {
	uint8_t bytes[MLKEM_SECRET_BYTES];
} mlkem_secret;

/* The entropy source. It does not return unless it has filled `out`. */
void mlkem_random(uint8_t *out, size_t size);

/* clang-format off */

/* Makes a key, and gives its public half (algorithm 19). */
void mlkem_keygen(
	mlkem_key *key,
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES]);

/* Makes the key that a seed, d || z, stands for. */
void mlkem_import_key(
	mlkem_key *key,
	const uint8_t seed[MLKEM_SEED_BYTES]);

/* Gives the public half of a key. */
void mlkem_public_key(
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES],
	const mlkem_key *key);

/* Takes in a peer's public key. Fails if a coefficient is not below q. */
int mlkem_import_peer(
	mlkem_peer *peer,
	const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES]);

/*
 * Gives SHA3-256("mlkem-confirm-v1" || secret || label), by which two parties
 * can tell that they agree. Each direction should have a label of its own.
 */
void mlkem_confirm(
	uint8_t tag[MLKEM_TAG_BYTES],
	const mlkem_secret *secret,
	const uint8_t *label,
	size_t label_size);

/* clang-format on */

/* What follows is for other C code in the same program, not for the host. */

/* Algorithm 16: fills in a key of which only the seed is set. */
void mlkem_restore(mlkem_key *key);

/* Section 7.2, the modulus check. Returns 0 or MLKEM_INVALID_KEY. */
int mlkem_check_public_key(const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES]);

#endif
