/* What the parts of the GlobalPlatform cryptography share. It uses OpenSSL. */
#ifndef SIMULATOR_CRYPTO_H
#define SIMULATOR_CRYPTO_H

#include <openssl/evp.h>
#include <string.h>
#include <tee_internal_api.h>

#include "simulator.h"

#define KEY_MAX 128
#define NONCE_MAX 13
#define P256_BYTES 32

struct key {
	struct __TEE_ObjectHandle base;
	uint32_t type;
	uint32_t most_bits;
	size_t size;		/* zero until it is populated */
	uint8_t bytes[KEY_MAX]; /* of a pair, the private value */
	uint8_t point[2 * P256_BYTES];
};

struct algorithm {
	uint32_t id;
	const char *digest;
	uint32_t key_type;
	uint32_t least_bits, most_bits, step_bits;
};

struct __TEE_OperationHandle {
	const struct algorithm *algorithm;
	uint32_t mode;
	struct key key;
	bool started;
	size_t tag_size;
	EVP_MD_CTX *digest;
	EVP_MAC_CTX *mac;
	EVP_CIPHER_CTX *cipher;
	/* OpenSSL does CCM in one piece, so these wait for the last call. */
	uint8_t nonce[NONCE_MAX];
	uint8_t *aad;
	size_t nonce_size, aad_size, aad_promised, text_promised;
};

/* Stops the program if it is missing. */
const TEE_Attribute *simulator_attribute(const TEE_Attribute *attrs,
					 uint32_t count, uint32_t id);

void simulator_require_p256(const TEE_Attribute *attrs, uint32_t count);

static inline void must(int succeeded)
{
	simulator_require(succeeded == 1, "libcrypto to succeed");
}

/* libcrypto is not instrumented, so show ASan the bytes that it will touch. */
static inline void touch(const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		(void)((const volatile uint8_t *)bytes)[i];
}

/* Says whether `needed` bytes fit, and leaves that number in `size`. */
static inline bool fits(const void *buffer, size_t *size, size_t needed)
{
	bool enough = *size >= needed;

	*size = needed;
	touch(buffer, enough ? needed : 0);
	return enough;
}

static inline void start(TEE_OperationHandle operation)
{
	simulator_require(operation->key.size, "an operation with a key");
	operation->started = true;
}

static inline void feed(TEE_OperationHandle operation, const void *bytes,
			size_t size)
{
	simulator_require(operation->started, "an operation that has begun");
	touch(bytes, size);
}

#endif
