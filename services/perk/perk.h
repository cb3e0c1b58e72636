/* PERK 1.1 signatures. For study, not for deployment:
 * see docs/studies/perk.md. */
#ifndef PERK_H
#define PERK_H

#include <split.h>
#include <stddef.h>
#include <stdint.h>

#include "sets.h"

/* A limit of the generated interface. The C functions take any length. */
#define PERK_MESSAGE_MAX 4096

/* Why a signature is refused. */
#define PERK_MISMATCH 1 /* well formed, but not of this message and key */
#define PERK_MALFORMED_KEY 2
#define PERK_MALFORMED_SIGNATURE 3

/* A signing key. Its bytes are the scheme's encoded secret key. */
typedef struct {
	SPLIT_SECRET uint8_t seed[PERK_SEED_BYTES];
	uint8_t pk[PERK_PUBLIC_KEY_BYTES];
} perk_key;

/* The entropy source. It does not return unless it has filled `out`. */
SPLIT_RANDOM void perk_random(uint8_t *out, size_t size);

/* clang-format off */

/* Makes a key, and gives its public half. */
SPLIT_ENTRY void perk_keygen(
	SPLIT_NEW perk_key *key,
	SPLIT_OUT uint8_t pk[PERK_PUBLIC_KEY_BYTES]);

/* Gives the public half of a key. */
SPLIT_ENTRY void perk_public_key(
	SPLIT_OUT uint8_t pk[PERK_PUBLIC_KEY_BYTES],
	SPLIT_HANDLE const perk_key *key);

/* Signs a message. Each call gives another signature. */
SPLIT_ENTRY void perk_sign(
	SPLIT_RELEASE("a signature is a zero-knowledge proof: one party of each round stays hidden")
	uint8_t signature[PERK_SIGNATURE_BYTES],
	SPLIT_HANDLE const perk_key *key,
	SPLIT_CHOSEN("PERK withstands chosen messages (EUF-CMA)")
	SPLIT_LEN(message_size, PERK_MESSAGE_MAX) const uint8_t *message,
	size_t message_size);

/*
 * Checks a signature. Fails with 1 if it is not of this message and key, with
 * 2 if the key is malformed, and with 3 if the signature is.
 */
SPLIT_ENTRY int perk_verify(
	SPLIT_CHOSEN("verification meets no secret")
	const uint8_t signature[PERK_SIGNATURE_BYTES],
	SPLIT_CHOSEN("verification meets no secret")
	const uint8_t pk[PERK_PUBLIC_KEY_BYTES],
	SPLIT_CHOSEN("verification meets no secret")
	SPLIT_LEN(message_size, PERK_MESSAGE_MAX) const uint8_t *message,
	size_t message_size);

/* clang-format on */

/* What follows is for other C code in the same program, not for the host. */

/* Fills in a key of which only `seed` and the seed in `pk` are set. */
void perk_complete_key(perk_key *key);

/* The coins must be fresh and secret: with the signature, they give the key. */
void perk_sign_internal(uint8_t signature[PERK_SIGNATURE_BYTES],
			const perk_key *key, const uint8_t *message,
			size_t message_size,
			const uint8_t coins[PERK_COINS_BYTES]);

#endif
