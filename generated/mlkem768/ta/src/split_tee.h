/*
 * The TEE's own cryptography, for a service's C code. A spec gets the flow
 * contracts and the bodies with `import "split_tee.split";`. See
 * docs/tee-crypto.md.
 */
#ifndef SPLIT_TEE_H
#define SPLIT_TEE_H

#include <stddef.h>
#include <stdint.h>

#define SPLIT_GCM_NONCE_BYTES 12
#define SPLIT_GCM_TAG_BYTES 16

/* What each but the last returns. After a failure, its outputs are zeros. */
enum split_tee_status {
	SPLIT_TEE_OK = 0,
	SPLIT_TEE_FAILED = -201, /* a size out of range, or no memory */
	SPLIT_TEE_FORGED = -202,
	SPLIT_TEE_INVALID = -203, /* not a point, or not a scalar */
};

int split_hmac_sha256(uint8_t mac[32], const uint8_t *key, size_t key_size,
		      const uint8_t *data, size_t size);

/* The key has 16, 24 or 32 bytes. `in` and `out` have `size` bytes each. */
int split_aes_gcm_seal(uint8_t *out, uint8_t tag[SPLIT_GCM_TAG_BYTES],
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_GCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size);

/*
 * The result depends on the key, so the caller must declassify it before
 * branching on it.
 */
int split_aes_gcm_open(uint8_t *out, const uint8_t tag[SPLIT_GCM_TAG_BYTES],
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_GCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size);

/* 1 if the core says that it protects storage against rollback, or else 0. */
int split_resists_rollback(void);

#endif
