/*
 * X-Wing (draft-connolly-cfrg-xwing-kem): ML-KEM-768 and X25519 as one KEM,
 * which is secure if either is. See docs/services/keys.md.
 */
#ifndef XWING_H
#define XWING_H

#include "../mlkem/mlkem.h"
#include "../x25519/x25519.h"

#if MLKEM_SET != 768
#error "X-Wing needs ML-KEM-768"
#endif

#define XWING_SEED_BYTES 32
#define XWING_PUBLIC_KEY_BYTES (MLKEM_PUBLIC_KEY_BYTES + X25519_BYTES)
#define XWING_CIPHERTEXT_BYTES (MLKEM_CIPHERTEXT_BYTES + X25519_BYTES)

/* A decapsulation key. xwing_restore() derives the rest from the seed. */
typedef struct {
	SPLIT_SECRET uint8_t seed[XWING_SEED_BYTES];
	SPLIT_SECRET uint8_t scalar[X25519_BYTES];
	uint8_t point[X25519_BYTES];
	mlkem_key lattice;
} xwing_key;

/* Another party's encapsulation key, which has passed ML-KEM's check. */
typedef struct SPLIT_PUBLIC {
	uint8_t ek[XWING_PUBLIC_KEY_BYTES];
} xwing_peer;

/* These are entries of the services whose specs name them. */
/* clang-format off */

/* Makes a key, and gives its public half. */
void xwing_keygen(
	SPLIT_NEW xwing_key *key,
	SPLIT_OUT uint8_t ek[XWING_PUBLIC_KEY_BYTES]);

/* Makes the key that a seed stands for. */
void xwing_import_key(
	SPLIT_NEW xwing_key *key,
	SPLIT_SECRET SPLIT_CHOSEN("whoever imports a key knows it already")
	const uint8_t seed[XWING_SEED_BYTES]);

/* Gives the public half of a key. */
void xwing_public_key(
	SPLIT_OUT uint8_t ek[XWING_PUBLIC_KEY_BYTES],
	SPLIT_HANDLE const xwing_key *key);

/* Takes in a peer's public key. Fails if its ML-KEM part is invalid. */
int xwing_import_peer(
	SPLIT_NEW xwing_peer *peer,
	SPLIT_CHOSEN("the caller picks the peer, and trusts it with secrets")
	const uint8_t ek[XWING_PUBLIC_KEY_BYTES]);

/* Makes a shared secret and the ciphertext that carries it. */
void xwing_encaps(
	SPLIT_NEW mlkem_secret *secret,
	SPLIT_RELEASE("a ciphertext hides its secret (IND-CCA)")
	uint8_t c[XWING_CIPHERTEXT_BYTES],
	SPLIT_HANDLE const xwing_peer *peer);

/* Recovers the shared secret. A false ciphertext gives an unrelated one. */
void xwing_decaps(
	SPLIT_NEW mlkem_secret *secret,
	SPLIT_HANDLE const xwing_key *key,
	SPLIT_CHOSEN("X-Wing withstands chosen ciphertexts (IND-CCA)")
	const uint8_t c[XWING_CIPHERTEXT_BYTES]);

/* clang-format on */

/* What follows is for other C code in the same program, not for the host. */

/* Fills in a key of which only the seed is set. */
void xwing_restore(xwing_key *key);

/* `coins` must be fresh and random: ML-KEM's m, and then a scalar. */
void xwing_encaps_internal(mlkem_secret *secret,
			   uint8_t c[XWING_CIPHERTEXT_BYTES],
			   const xwing_peer *peer, const uint8_t coins[64]);

#endif
