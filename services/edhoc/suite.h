/* A cipher suite's hash, key derivation and AEAD (RFC 9528, section 4.1). */
#ifndef EDHOC_SUITE_H
#define EDHOC_SUITE_H

#include "agreement.h"

#define HASH_MAX 64
#define MAC_MAX 16

/* A transcript hash or a pseudorandom key. SHA-256 fills the first half. */
typedef struct {
	uint8_t bytes[HASH_MAX];
} digest;

typedef struct {
	int *status;
	size_t hash_size;
	size_t mac_size; /* also that of the AEAD's tag */
} cipher_suite;

bool supports(uint8_t key_type, int64_t suite);
cipher_suite select_suite(int64_t suite, int *status);

void put_digest(buffer *out, const cipher_suite *suite, const digest *value);

void hash(const cipher_suite *suite, digest *out, const uint8_t *data,
	  size_t size);
void extract(const cipher_suite *suite, digest *prk, const digest *salt,
	     const shared_secret *shared);
/* EDHOC_KDF. The output must not overlap the key. */
void derive(const cipher_suite *suite, uint8_t *out, size_t size,
	    const digest *prk, uint32_t label, const uint8_t *context,
	    size_t context_size);

/* These derive the key with `label`, and the nonce with the next one. */
void seal(const cipher_suite *suite, buffer *out, const digest *prk,
	  uint32_t label, const digest *transcript, const buffer *plaintext);
void unseal(const cipher_suite *suite, buffer *plaintext, const digest *prk,
	    uint32_t label, const digest *transcript, reader sealed);

#endif
