/* ML-KEM (FIPS 203). See docs/services/keys.md. */
#ifndef MLKEM_H
#define MLKEM_H

#include <split.h>

#include "params.h"

#define MLKEM_TAG_BYTES 32
#define MLKEM_LABEL_MAX 64

/* A key failed its check. */
#define MLKEM_INVALID_KEY 1

/* A decapsulation key. mlkem_restore() derives the rest from the seed. */
typedef struct {
	SPLIT_SECRET uint8_t seed[MLKEM_SEED_BYTES]; /* d || z */
	SPLIT_SECRET uint8_t s[MLKEM_VECTOR_BYTES];
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];
	uint8_t ek_hash[32];
} mlkem_key;

/* Another party's encapsulation key, which has passed the modulus check. */
typedef struct SPLIT_PUBLIC {
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];
} mlkem_peer;

typedef struct {
	uint8_t bytes[MLKEM_SECRET_BYTES];
} mlkem_secret;

/* The entropy source. It does not return unless it has filled `out`. */
SPLIT_RANDOM void mlkem_random(uint8_t *out, size_t size);

/* clang-format off */

/* Makes a key, and gives its public half (algorithm 19). */
SPLIT_ENTRY void mlkem_keygen(
	SPLIT_NEW mlkem_key *key,
	SPLIT_OUT uint8_t ek[MLKEM_PUBLIC_KEY_BYTES]);

/* Makes the key that a seed, d || z, stands for. */
SPLIT_ENTRY void mlkem_import_key(
	SPLIT_NEW mlkem_key *key,
	SPLIT_SECRET SPLIT_CHOSEN("whoever imports a key knows it already")
	const uint8_t seed[MLKEM_SEED_BYTES]);

/* Gives the public half of a key. */
SPLIT_ENTRY void mlkem_public_key(
	SPLIT_OUT uint8_t ek[MLKEM_PUBLIC_KEY_BYTES],
	SPLIT_HANDLE const mlkem_key *key);

/* Takes in a peer's public key. Fails if a coefficient is not below q. */
SPLIT_ENTRY int mlkem_import_peer(
	SPLIT_NEW mlkem_peer *peer,
	SPLIT_CHOSEN("the caller picks the peer, and trusts it with secrets")
	const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES]);

/* Makes a shared secret and the ciphertext that carries it (algorithm 20). */
SPLIT_ENTRY void mlkem_encaps(
	SPLIT_NEW mlkem_secret *secret,
	SPLIT_RELEASE("a ciphertext hides its secret (IND-CCA)")
	uint8_t c[MLKEM_CIPHERTEXT_BYTES],
	SPLIT_HANDLE const mlkem_peer *peer);

/* The same for a public key that is used once. Fails if the key is invalid. */
SPLIT_ENTRY int mlkem_encaps_to(
	SPLIT_NEW mlkem_secret *secret,
	SPLIT_RELEASE("a ciphertext hides its secret (IND-CCA)")
	uint8_t c[MLKEM_CIPHERTEXT_BYTES],
	SPLIT_CHOSEN("the caller picks the peer, and trusts it with secrets")
	const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES]);

/*
 * Recovers the shared secret (algorithm 21). It never fails: a false
 * ciphertext gives an unrelated secret.
 */
SPLIT_ENTRY void mlkem_decaps(
	SPLIT_NEW mlkem_secret *secret,
	SPLIT_HANDLE const mlkem_key *key,
	SPLIT_CHOSEN("ML-KEM withstands chosen ciphertexts (IND-CCA)")
	const uint8_t c[MLKEM_CIPHERTEXT_BYTES]);

/*
 * Gives SHA3-256("mlkem-confirm-v1" || secret || label), by which two parties
 * can tell that they agree. Each direction should have a label of its own.
 */
SPLIT_ENTRY void mlkem_confirm(
	SPLIT_RELEASE("a hash of the secret, in a domain of its own")
	uint8_t tag[MLKEM_TAG_BYTES],
	SPLIT_HANDLE const mlkem_secret *secret,
	SPLIT_CHOSEN("keyed SHA-3 is a PRF on any label")
	SPLIT_LEN(label_size, MLKEM_LABEL_MAX) const uint8_t *label,
	size_t label_size);

/* clang-format on */

/* What follows is for other C code in the same program, not for the host. */

/* Algorithm 16: fills in a key of which only the seed is set. */
void mlkem_restore(mlkem_key *key);

/* Section 7.2, the modulus check. Returns 0 or MLKEM_INVALID_KEY. */
int mlkem_check_public_key(const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES]);

/* Algorithm 17. ek must have been checked, and m be fresh and random. */
void mlkem_encaps_internal(mlkem_secret *secret,
			   uint8_t c[MLKEM_CIPHERTEXT_BYTES],
			   const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES],
			   const uint8_t m[32]);

/* Writes a key in the standard's expanded form. */
void mlkem_to_expanded(uint8_t dk[MLKEM_EXPANDED_KEY_BYTES],
		       const mlkem_key *key);

/*
 * Reads that form, with the hash check of section 7.3. Returns 0 or
 * MLKEM_INVALID_KEY. The form lacks d, so such a key must not be stored.
 */
int mlkem_from_expanded(mlkem_key *key,
			const uint8_t dk[MLKEM_EXPANDED_KEY_BYTES]);

#endif
