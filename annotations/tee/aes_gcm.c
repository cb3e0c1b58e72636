#include "aead.h"

int split_aes_gcm_seal(uint8_t *out, uint8_t tag[SPLIT_GCM_TAG_BYTES],
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_GCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size)
{
	const struct aead gcm = {
		TEE_ALG_AES_GCM, SPLIT_GCM_TAG_BYTES,	key, key_size,
		nonce,		 SPLIT_GCM_NONCE_BYTES, aad, aad_size};

	return aead_seal(&gcm, out, tag, in, size);
}

int split_aes_gcm_open(uint8_t *out, const uint8_t tag[SPLIT_GCM_TAG_BYTES],
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_GCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size)
{
	const struct aead gcm = {
		TEE_ALG_AES_GCM, SPLIT_GCM_TAG_BYTES,	key, key_size,
		nonce,		 SPLIT_GCM_NONCE_BYTES, aad, aad_size};

	return aead_open(&gcm, out, tag, in, size);
}
