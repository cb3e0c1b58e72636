/* A party's own static key, with its credential. */
#ifndef EDHOC_IDENTITY_H
#define EDHOC_IDENTITY_H

#include "credential.h"

typedef struct {
	claims credential;
	private_key key;
} identity;

/* clang-format off */

/*
 * Makes a static key of an edhoc_key_type, and a credential for it. The kid
 * must not be empty. The subject is UTF-8, and is left out if it is empty.
 */
SPLIT_ENTRY int generate_identity(
	SPLIT_NEW identity *own,
	SPLIT_CHOSEN("either type of key is secure") uint32_t key_type,
	SPLIT_CHOSEN("a credential counts only where it is pinned")
	SPLIT_LEN(kid_size, EDHOC_ID_MAX) const uint8_t *kid,
	size_t kid_size,
	SPLIT_CHOSEN("a credential counts only where it is pinned")
	SPLIT_LEN(subject_size, EDHOC_SUBJECT_MAX) const uint8_t *subject,
	size_t subject_size);

/*
 * Takes in a credential and the key that belongs to it: a P-256 scalar or an
 * ML-KEM seed. Fails after the lock.
 */
SPLIT_ENTRY int import_identity(
	SPLIT_NEW identity *own,
	SPLIT_CHOSEN("a credential counts only where it is pinned")
	SPLIT_LEN(size, EDHOC_CREDENTIAL_MAX) const uint8_t *encoded,
	size_t size,
	SPLIT_SECRET SPLIT_CHOSEN("whoever imports a key knows it already")
	SPLIT_LEN(key_size, SEED_BYTES) const uint8_t *key,
	size_t key_size);

/* Gives the credential, for peers to pin, and its edhoc_key_type. */
SPLIT_ENTRY int credential(
	SPLIT_OUT SPLIT_LEN(size, EDHOC_CREDENTIAL_MAX) uint8_t *encoded,
	SPLIT_OUT size_t *size,
	SPLIT_OUT uint32_t *key_type,
	SPLIT_HANDLE const identity *own);

/* clang-format on */

#endif
