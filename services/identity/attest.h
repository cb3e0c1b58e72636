/* Certificates that say what a key is. See docs/services/identity.md. */
#ifndef IDENTITY_ATTEST_H
#define IDENTITY_ATTEST_H

#include "keyring.h"

#define IDENTITY_NONCE_BYTES 32
#define IDENTITY_CERTIFICATE_MAX 6400

/* clang-format off */

/* Gives an X.509 certificate for a key, signed by the attestation key. */
int attest_key(
	SPLIT_OUT SPLIT_LEN(size, IDENTITY_CERTIFICATE_MAX) uint8_t *certificate,
	SPLIT_OUT size_t *size,
	SPLIT_HANDLE const identity_key *key,
	SPLIT_CHOSEN("it fills one field, of a fixed size, that claims nothing")
	const uint8_t nonce[IDENTITY_NONCE_BYTES]);

/* clang-format on */

#endif
