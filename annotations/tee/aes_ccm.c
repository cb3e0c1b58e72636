#include "aead.h"

/* A nonce of 13 bytes leaves two for the length (SP 800-38C). */
static bool fits(size_t tag_size, size_t aad_size, size_t size)
{
	return tag_size >= 4 && tag_size <= 16 && tag_size % 2 == 0 &&
	       aad_size <= UINT16_MAX && size <= UINT16_MAX;
}

int split_aes_ccm_seal(uint8_t *out, uint8_t *tag, size_t tag_size,
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_CCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size)
{
	const struct aead ccm = {
		TEE_ALG_AES_CCM,       tag_size, key,	  key_size, nonce,
		SPLIT_CCM_NONCE_BYTES, aad,	 aad_size};

	if (!fits(tag_size, aad_size, size)) {
		TEE_MemFill(tag, 0, tag_size);
		return fail(SPLIT_TEE_FAILED, out, size);
	}
	return aead_seal(&ccm, out, tag, in, size);
}

int split_aes_ccm_open(uint8_t *out, const uint8_t *tag, size_t tag_size,
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_CCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size)
{
	const struct aead ccm = {
		TEE_ALG_AES_CCM,       tag_size, key,	  key_size, nonce,
		SPLIT_CCM_NONCE_BYTES, aad,	 aad_size};

	if (!fits(tag_size, aad_size, size))
		return fail(SPLIT_TEE_FAILED, out, size);
	return aead_open(&ccm, out, tag, in, size);
}
