/* Key pairs and shared secrets. Nothing is computed once the status is set. */
#ifndef EDHOC_AGREEMENT_H
#define EDHOC_AGREEMENT_H

#include <split.h>
#include <split_tee.h>

#include "cbor.h"
#include "lattice.h"

/* An ML-KEM seed, or a P-256 scalar and then zeros. */
typedef struct {
	SPLIT_SECRET uint8_t bytes[SEED_BYTES];
} private_key;

/* An ML-KEM encapsulation key, or an x-coordinate and then zeros. */
typedef struct {
	uint8_t bytes[EK_BYTES];
} public_key;

typedef struct {
	uint8_t bytes[SHARED_BYTES];
} shared_secret;

typedef struct {
	uint8_t bytes[CT_BYTES];
} capsule; /* a KEM ciphertext */

SPLIT_RANDOM void edhoc_random(uint8_t *out, size_t size);

static inline size_t private_key_size(uint8_t key_type)
{
	return key_type == EDHOC_P256 ? SPLIT_P256_BYTES : SEED_BYTES;
}

static inline size_t public_key_size(uint8_t key_type)
{
	return key_type == EDHOC_P256 ? SPLIT_P256_BYTES : EK_BYTES;
}

/* Each output must start as zeros. */

void generate_key(int *status, private_key *secret, public_key *key,
		  uint8_t key_type);
void derive_public_key(int *status, public_key *key, const private_key *secret,
		       uint8_t key_type);
void check_public_key(int *status, const public_key *key, uint8_t key_type);

void diffie_hellman(int *status, shared_secret *shared,
		    const private_key *secret, const public_key *key);
/* The key must have been checked. */
void encapsulate(const int *status, shared_secret *shared, capsule *ct,
		 const public_key *key);
void decapsulate(const int *status, shared_secret *shared,
		 const private_key *secret, const capsule *ct);

#endif
