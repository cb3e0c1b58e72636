/* The identity service's keys. See docs/services/identity.md. */
#ifndef IDENTITY_KEYRING_H
#define IDENTITY_KEYRING_H

#include "schemes.h"

/* Statuses, beside those of schemes.h, keys.h, hpke.h and split_store.h. */
#define IDENTITY_INVALID_KEY 1
#define IDENTITY_WRONG_USE 11
#define IDENTITY_DESTROYED 12
#define IDENTITY_GAVE_UP 13
#define IDENTITY_NOT_PROVISIONED 14
#define IDENTITY_NOT_AUTHORISED 15
#define IDENTITY_OTHER_KEY 16
#define IDENTITY_NOT_LOCKED 17

/* Where a key comes from. Attestations have these numbers. */
#define IDENTITY_MADE_INSIDE 0
#define IDENTITY_IMPORTED 1
#define IDENTITY_RESTORED 2

/* What a key is for, which never changes. */
#define IDENTITY_STAYS 0
#define IDENTITY_MAY_LEAVE 1	 /* in a backup that the authority orders */
#define IDENTITY_OPENS_BACKUPS 2 /* and nothing else; it stays */

/* Each call derives the rest from the seed, so a handle is small. */
typedef struct {
	uint64_t era; /* the device's when it was made */
	uint8_t type;
	uint8_t origin;
	uint8_t use;
	SPLIT_SECRET uint8_t seed[IDENTITY_SEED_BYTES];
} identity_key;

typedef struct SPLIT_PUBLIC {
	uint8_t ek[IDENTITY_PUBLIC_KEY_BYTES];
} identity_peer;

typedef struct {
	uint8_t bytes[IDENTITY_SECRET_BYTES];
} identity_secret;

SPLIT_RANDOM void identity_random(uint8_t *out, size_t size);

/* clang-format off */

/* Makes a key of a type, for a use. */
int keyring_make_key(
	SPLIT_NEW identity_key *key,
	SPLIT_CHOSEN("the caller picks the scheme") uint8_t type,
	SPLIT_CHOSEN("attestations tell the use") uint8_t use);

/* Makes the key that a seed stands for. Fails after the lock. */
int keyring_import(
	SPLIT_NEW identity_key *key,
	SPLIT_CHOSEN("the caller picks the scheme") uint8_t type,
	SPLIT_CHOSEN("attestations tell the use") uint8_t use,
	SPLIT_SECRET SPLIT_CHOSEN("whoever imports a key knows it already")
	const uint8_t seed[IDENTITY_SEED_BYTES]);

/* Tells a key's type, origin and use. */
int keyring_facts_of(
	SPLIT_OUT uint32_t *type,
	SPLIT_OUT uint32_t *origin,
	SPLIT_OUT uint32_t *use,
	SPLIT_HANDLE const identity_key *key);

/* Gives a key's type, and then its public half. */
int keyring_public_half(
	SPLIT_OUT uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
	SPLIT_HANDLE const identity_key *key);

/* Signs the message that ML-DSA's mu stands for, hedged. */
int keyring_sign_mu(
	SPLIT_OUT uint8_t signature[IDENTITY_SIGNATURE_BYTES],
	SPLIT_HANDLE const identity_key *key,
	SPLIT_CHOSEN("ML-DSA is unforgeable under chosen messages, and mu is one")
	const uint8_t mu[MLDSA_MU_BYTES]);

/* Recovers a shared secret, for the caller's protocol. */
int keyring_decaps(
	SPLIT_RELEASE("whoever may use the key may read what is sent to it")
	uint8_t secret[IDENTITY_SECRET_BYTES],
	SPLIT_HANDLE const identity_key *key,
	SPLIT_CHOSEN("each KEM withstands chosen ciphertexts (IND-CCA)")
	const uint8_t c[IDENTITY_CIPHERTEXT_BYTES]);

/* clang-format on */

/* What follows is for other C code in the same program, not for the host. */

/* Fails for a key that a reset has destroyed, or that has no known type. */
int keyring_check_key(const identity_key *key);

/* What the key service's code needs of a KEM. */
void keyring_set_seed(identity_key *key,
		      const uint8_t seed[IDENTITY_SEED_BYTES]);
int keyring_check_peer(identity_peer *peer,
		       const uint8_t ek[IDENTITY_PUBLIC_KEY_BYTES]);
void keyring_encaps(identity_secret *secret,
		    uint8_t c[IDENTITY_CIPHERTEXT_BYTES],
		    const identity_peer *peer);

#endif
