/*
 * The identity service's types of key, behind one interface. A private key is
 * its seed. Each buffer has the largest type's size, and ends in zeros for the
 * others. The host's programs use this too.
 */
#ifndef IDENTITY_SCHEMES_H
#define IDENTITY_SCHEMES_H

#include <stdbool.h>

#include "../../src/mldsa/mu.h"

/* These numbers are stored, and signed. */
#define IDENTITY_ML_DSA_44 1
#define IDENTITY_ML_DSA_65 2
#define IDENTITY_ML_DSA_87 3
#define IDENTITY_ML_KEM_768 4
#define IDENTITY_ML_KEM_1024 5
#define IDENTITY_X_WING 6

#define IDENTITY_SEED_BYTES 64
#define IDENTITY_PUBLIC_KEY_BYTES (1 + 2592) /* its type comes first */
#define IDENTITY_SIGNATURE_BYTES 4627
#define IDENTITY_CIPHERTEXT_BYTES 1568
#define IDENTITY_SECRET_BYTES 32
#define IDENTITY_FINGERPRINT_BYTES 32

/* A status. */
#define IDENTITY_WRONG_TYPE 10

typedef struct {
	char name[12];
	uint8_t oid[13]; /* in DER, with its tag and length */
	uint8_t seed_bytes;
	uint16_t public_bytes;
	uint16_t expanded_bytes; /* of the standard's private key, if any */
	uint16_t output_bytes;	 /* of a signature or a ciphertext */
	uint16_t kem_id;	 /* in HPKE */
} identity_scheme;

/* NULL if there is no such type. */
const identity_scheme *scheme_of(uint8_t type);

static inline bool scheme_signs(uint8_t type)
{
	return type >= IDENTITY_ML_DSA_44 && type <= IDENTITY_ML_DSA_87;
}

static inline bool scheme_is_kem(uint8_t type)
{
	return type >= IDENTITY_ML_KEM_768 && type <= IDENTITY_X_WING;
}

uint16_t scheme_kem_id(uint8_t type);

/* clang-format off */

/* Gives SHA3-256 of a public key's type and its own bytes. */
int scheme_fingerprint(
	SPLIT_OUT uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES],
	SPLIT_IN const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES]);

/* clang-format on */

/* The rest take a type that the caller has checked. */

void scheme_public_key(uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
		       uint8_t type, const uint8_t seed[IDENTITY_SEED_BYTES]);

/* ML-DSA's tr, with which each mu begins. */
void scheme_key_hash(uint8_t key_hash[MLDSA_KEY_HASH_BYTES],
		     const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES]);

/* Returns whether it signed. */
bool scheme_sign(uint8_t signature[IDENTITY_SIGNATURE_BYTES], uint8_t type,
		 const uint8_t seed[IDENTITY_SEED_BYTES],
		 const uint8_t mu[MLDSA_MU_BYTES]);

/* It reads only as much of the signature as the type has. */
bool scheme_verify(const uint8_t *signature,
		   const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
		   const uint8_t mu[MLDSA_MU_BYTES]);

/* ML-KEM's modulus check. */
bool scheme_is_valid(const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES]);

/* `coins` must be fresh and random. These two touch only the type's bytes of c.
 */
void scheme_encaps(uint8_t secret[32], uint8_t *c,
		   const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
		   const uint8_t coins[64]);
void scheme_decaps(uint8_t secret[32], uint8_t type,
		   const uint8_t seed[IDENTITY_SEED_BYTES], const uint8_t *c);

/* The standard's expanded key, and its size. X-Wing has none, and gives 0. */
#define IDENTITY_EXPANDED_MAX 4896
size_t scheme_expand(uint8_t expanded[IDENTITY_EXPANDED_MAX], uint8_t type,
		     const uint8_t seed[IDENTITY_SEED_BYTES]);

#endif
