/*
 * The authority's commands. A good signature gives a warrant, which one of the
 * obey entries then carries out. See docs/services/identity.md.
 */
#ifndef IDENTITY_ORDERS_H
#define IDENTITY_ORDERS_H

#include <split_store.h>

#include "keyring.h"

/* These numbers are signed. */
#define IDENTITY_PIN 1
#define IDENTITY_UNPIN 2
#define IDENTITY_REPLACE_AUTHORITY 3
#define IDENTITY_BACK_UP 4
#define IDENTITY_RESTORE 5
#define IDENTITY_RESET 6

#define IDENTITY_SEALED_SEED_BYTES (IDENTITY_SEED_BYTES + 16)

/* It is good only while its number is the next, so none can be saved up. */
typedef struct SPLIT_PUBLIC {
	uint64_t number;
	uint8_t action;
	uint8_t name_size;
	uint8_t name[SPLIT_NAME_MAX];			 /* of a peer */
	uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES]; /* of a key */
	uint8_t recipient[IDENTITY_FINGERPRINT_BYTES];	 /* of a backup */
} order_warrant;

#define SIGNED_BY_AUTHORITY                                                    \
	SPLIT_CHOSEN("it counts only if the authority signed it")

/* clang-format off */

/* Gives the mu that the authority must sign for the device's next command. */
int order_mu(
	SPLIT_OUT uint8_t mu[MLDSA_MU_BYTES],
	SPLIT_IN uint8_t action,
	SPLIT_IN SPLIT_LEN(name_size, SPLIT_NAME_MAX) const uint8_t *name,
	size_t name_size,
	SPLIT_IN const uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES],
	SPLIT_IN const uint8_t recipient[IDENTITY_FINGERPRINT_BYTES],
	SPLIT_IN const uint8_t authority[IDENTITY_PUBLIC_KEY_BYTES]);

/* Checks that the authority signed this as the device's next command. */
int order_authorise(
	SPLIT_NEW order_warrant *warrant,
	SIGNED_BY_AUTHORITY uint8_t action,
	SIGNED_BY_AUTHORITY SPLIT_LEN(name_size, SPLIT_NAME_MAX) const uint8_t *name,
	size_t name_size,
	SIGNED_BY_AUTHORITY const uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES],
	SIGNED_BY_AUTHORITY const uint8_t recipient[IDENTITY_FINGERPRINT_BYTES],
	SPLIT_CHOSEN("it must have the authority's fingerprint")
	const uint8_t authority[IDENTITY_PUBLIC_KEY_BYTES],
	SPLIT_CHOSEN("ML-DSA is unforgeable")
	const uint8_t signature[IDENTITY_SIGNATURE_BYTES]);

/* Pins the key that the warrant names, in place of any of that name. */
int obey_pin(
	SPLIT_HANDLE const order_warrant *warrant,
	SPLIT_CHOSEN("it must have the warrant's fingerprint")
	const uint8_t ek[IDENTITY_PUBLIC_KEY_BYTES]);

/* Removes the pinned peer that the warrant names, if there is one. */
int obey_unpin(SPLIT_HANDLE const order_warrant *warrant);

/* Makes the key that the warrant names the authority. */
int obey_replace_authority(SPLIT_HANDLE const order_warrant *warrant);

/* Seals the key that the warrant names to its recipient, after the lock. */
int obey_back_up(
	SPLIT_RELEASE("a ciphertext hides its secret (IND-CCA)")
	uint8_t enc[IDENTITY_CIPHERTEXT_BYTES],
	SPLIT_RELEASE("the key allows it, and only the authority's peer can open it")
	uint8_t sealed[IDENTITY_SEALED_SEED_BYTES],
	SPLIT_HANDLE const order_warrant *warrant,
	SPLIT_HANDLE const identity_key *key);

/* Opens a backup of the key that the warrant names, after the lock. */
int obey_restore(
	SPLIT_NEW identity_key *key,
	SPLIT_HANDLE const order_warrant *warrant,
	SPLIT_HANDLE const identity_key *opener,
	SPLIT_CHOSEN("the key must have the warrant's fingerprint") uint8_t type,
	SPLIT_CHOSEN("HPKE withstands chosen ciphertexts")
	const uint8_t enc[IDENTITY_CIPHERTEXT_BYTES],
	SPLIT_CHOSEN("HPKE withstands chosen ciphertexts")
	const uint8_t sealed[IDENTITY_SEALED_SEED_BYTES]);

/* Destroys every user's keys, the pins and the attestation key, and unlocks. */
int obey_reset(SPLIT_HANDLE const order_warrant *warrant);

/* clang-format on */

#endif
