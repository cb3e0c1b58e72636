/*
 * The TEE's own cryptography, for a service's C code. A spec gets the flow
 * contracts and the bodies with `import "split_tee.split";`. See
 * docs/tee-crypto.md.
 */
#ifndef SPLIT_TEE_H
#define SPLIT_TEE_H

#include <stddef.h>
#include <stdint.h>

#define SPLIT_CCM_NONCE_BYTES 13
#define SPLIT_GCM_NONCE_BYTES 12
#define SPLIT_GCM_TAG_BYTES 16
#define SPLIT_HMAC_KEY_MAX 64
#define SPLIT_P256_BYTES 32
#define SPLIT_UNIQUE_LABEL_MAX 1024

/* An initialiser. ECDH with this point gives a scalar's public key. */
#define SPLIT_P256_GENERATOR_X                                                 \
	{0x6b, 0x17, 0xd1, 0xf2, 0xe1, 0x2c, 0x42, 0x47, 0xf8, 0xbc, 0xe6,     \
	 0xe5, 0x63, 0xa4, 0x40, 0xf2, 0x77, 0x03, 0x7d, 0x81, 0x2d, 0xeb,     \
	 0x33, 0xa0, 0xf4, 0xa1, 0x39, 0x45, 0xd8, 0x98, 0xc2, 0x96}

/* What each but the last returns. After a failure, its outputs are zeros. */
enum split_tee_status {
	SPLIT_TEE_OK = 0,
	SPLIT_TEE_FAILED = -201, /* a size out of range, or no memory */
	SPLIT_TEE_FORGED = -202,
	SPLIT_TEE_INVALID = -203, /* not a point, or not a scalar */
};

int split_sha256(uint8_t digest[32], const uint8_t *data, size_t size);

int split_hmac_sha256(uint8_t mac[32], const uint8_t *key, size_t key_size,
		      const uint8_t *data, size_t size);

int split_hmac_sha384(uint8_t mac[48], const uint8_t *key, size_t key_size,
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

/* The same for CCM. A tag has 4, 6, ... 16 bytes; sizes are below 64 KiB. */
int split_aes_ccm_seal(uint8_t *out, uint8_t *tag, size_t tag_size,
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_CCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size);

int split_aes_ccm_open(uint8_t *out, const uint8_t *tag, size_t tag_size,
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_CCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size);

/* Gives a y for which (x, y) is on P-256. Numbers are big-endian. */
int split_p256_lift(uint8_t y[SPLIT_P256_BYTES],
		    const uint8_t x[SPLIT_P256_BYTES]);

/*
 * ECDH on x-coordinates. The result says whether the scalar is in range, so
 * the caller must declassify it before branching on it.
 */
int split_p256_ecdh(uint8_t shared[SPLIT_P256_BYTES],
		    const uint8_t scalar[SPLIT_P256_BYTES],
		    const uint8_t x[SPLIT_P256_BYTES]);

/* Makes an ECDSA key. The point is x and then y. Both outputs are secret. */
int split_p256_keygen(uint8_t scalar[SPLIT_P256_BYTES],
		      uint8_t point[2 * SPLIT_P256_BYTES]);

/*
 * ECDSA with a random nonce. The signature is r and then s. The result says
 * whether the scalar is in range, so the caller must declassify it before
 * branching on it.
 */
int split_p256_sign(uint8_t signature[2 * SPLIT_P256_BYTES],
		    const uint8_t scalar[SPLIT_P256_BYTES],
		    const uint8_t digest[32]);

/* Gives SPLIT_TEE_OK only for a good signature. Every input must be public. */
int split_p256_verify(const uint8_t signature[2 * SPLIT_P256_BYTES],
		      const uint8_t point[2 * SPLIT_P256_BYTES],
		      const uint8_t digest[32]);

/* Derives a key from the hardware unique key, the TA's UUID and the label. */
int split_unique_key(uint8_t key[32], const uint8_t *label, size_t size);

/* 1 if the core says that it protects storage against rollback, or else 0. */
int split_resists_rollback(void);

#endif
