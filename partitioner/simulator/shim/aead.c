/* AES-GCM and AES-CCM. */
#include <stdlib.h>

#include "crypto.h"

#define TAG_MAX 16

static bool is_ccm(TEE_OperationHandle operation)
{
	return operation->algorithm->id == TEE_ALG_AES_CCM;
}

static TEE_Result start_ccm(TEE_OperationHandle operation, const void *nonce,
			    size_t nonce_size, uint32_t tag_bits,
			    size_t aad_size, size_t text_size)
{
	if (tag_bits < 32 || tag_bits > 8 * TAG_MAX || tag_bits % 16)
		return TEE_ERROR_NOT_SUPPORTED;
	simulator_require(nonce_size >= 7 && nonce_size <= NONCE_MAX,
			  "a nonce of 7 to 13 bytes");
	start(operation);
	memcpy(operation->nonce, nonce, nonce_size);
	operation->nonce_size = nonce_size;
	operation->tag_size = tag_bits / 8;
	operation->aad_size = 0;
	operation->aad_promised = aad_size;
	operation->text_promised = text_size;
	free(operation->aad);
	operation->aad = malloc(aad_size + 1);
	must(operation->aad != NULL);
	return TEE_SUCCESS;
}

static TEE_Result run_ccm(TEE_OperationHandle operation, const void *in,
			  size_t size, void *out, size_t *room, void *tag)
{
	const EVP_CIPHER *by_size[] = {EVP_aes_128_ccm(), EVP_aes_192_ccm(),
				       EVP_aes_256_ccm()};
	const int encrypt = operation->mode == TEE_MODE_ENCRYPT;
	const int tag_size = (int)operation->tag_size;
	EVP_CIPHER_CTX *cipher = operation->cipher;
	uint8_t none[1] = {0}; /* OpenSSL gives null pointers other meanings */
	int written = 0;

	if (!fits(out, room, size))
		return TEE_ERROR_SHORT_BUFFER;
	feed(operation, in, size);
	simulator_require(size == operation->text_promised &&
				  operation->aad_size ==
					  operation->aad_promised,
			  "the sizes that TEE_AEInit() was told");
	operation->started = false;
	must(EVP_CipherInit_ex(cipher, by_size[(operation->key.size - 16) / 8],
			       NULL, NULL, NULL, encrypt));
	must(EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_IVLEN,
				 (int)operation->nonce_size, NULL));
	must(EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, tag_size,
				 encrypt ? NULL : tag));
	must(EVP_CipherInit_ex(cipher, NULL, NULL, operation->key.bytes,
			       operation->nonce, encrypt));
	must(EVP_CipherUpdate(cipher, NULL, &written, NULL, (int)size));
	if (operation->aad_size)
		must(EVP_CipherUpdate(cipher, NULL, &written, operation->aad,
				      (int)operation->aad_size));
	if (EVP_CipherUpdate(cipher, size ? out : none, &written,
			     size ? in : none, (int)size) != 1)
		return TEE_ERROR_MAC_INVALID;
	if (encrypt)
		must(EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG,
					 tag_size, tag));
	return TEE_SUCCESS;
}

TEE_Result TEE_AEInit(TEE_OperationHandle operation, const void *nonce,
		      size_t nonceLen, uint32_t tagLen, size_t AADLen,
		      size_t payloadLen)
{
	const EVP_CIPHER *by_size[] = {EVP_aes_128_gcm(), EVP_aes_192_gcm(),
				       EVP_aes_256_gcm()};
	int encrypt = operation->mode == TEE_MODE_ENCRYPT;

	if (is_ccm(operation))
		return start_ccm(operation, nonce, nonceLen, tagLen, AADLen,
				 payloadLen);
	if (tagLen < 96 || tagLen > 8 * TAG_MAX || tagLen % 8)
		return TEE_ERROR_NOT_SUPPORTED;
	start(operation);
	touch(nonce, nonceLen);
	operation->tag_size = tagLen / 8;
	must(EVP_CipherInit_ex(operation->cipher,
			       by_size[(operation->key.size - 16) / 8], NULL,
			       NULL, NULL, encrypt));
	must(EVP_CIPHER_CTX_ctrl(operation->cipher, EVP_CTRL_AEAD_SET_IVLEN,
				 (int)nonceLen, NULL));
	must(EVP_CipherInit_ex(operation->cipher, NULL, NULL,
			       operation->key.bytes, nonce, encrypt));
	return TEE_SUCCESS;
}

static void absorb(TEE_OperationHandle operation, const void *in, size_t size,
		   void *out)
{
	int written = 0;

	feed(operation, in, size);
	if (size)
		must(EVP_CipherUpdate(operation->cipher, out, &written, in,
				      (int)size));
}

void TEE_AEUpdateAAD(TEE_OperationHandle operation, const void *AADdata,
		     size_t AADdataLen)
{
	if (!is_ccm(operation)) {
		absorb(operation, AADdata, AADdataLen, NULL);
		return;
	}
	feed(operation, AADdata, AADdataLen);
	simulator_require(AADdataLen <=
				  operation->aad_promised - operation->aad_size,
			  "no more associated data than TEE_AEInit() was told");
	if (AADdataLen)
		memcpy(&operation->aad[operation->aad_size], AADdata,
		       AADdataLen);
	operation->aad_size += AADdataLen;
}

TEE_Result TEE_AEUpdate(TEE_OperationHandle operation, const void *srcData,
			size_t srcLen, void *destData, size_t *destLen)
{
	simulator_require(!is_ccm(operation), "CCM's text in the final call");
	if (!fits(destData, destLen, srcLen))
		return TEE_ERROR_SHORT_BUFFER;
	absorb(operation, srcData, srcLen, destData);
	return TEE_SUCCESS;
}

static int finish(TEE_OperationHandle operation)
{
	uint8_t none[1];
	int written = 0;

	operation->started = false;
	return EVP_CipherFinal_ex(operation->cipher, none, &written);
}

TEE_Result TEE_AEEncryptFinal(TEE_OperationHandle operation,
			      const void *srcData, size_t srcLen,
			      void *destData, size_t *destLen, void *tag,
			      size_t *tagLen)
{
	if (!fits(tag, tagLen, operation->tag_size))
		return TEE_ERROR_SHORT_BUFFER;
	if (is_ccm(operation))
		return run_ccm(operation, srcData, srcLen, destData, destLen,
			       tag);
	if (TEE_AEUpdate(operation, srcData, srcLen, destData, destLen))
		return TEE_ERROR_SHORT_BUFFER;
	must(finish(operation));
	must(EVP_CIPHER_CTX_ctrl(operation->cipher, EVP_CTRL_AEAD_GET_TAG,
				 (int)*tagLen, tag));
	return TEE_SUCCESS;
}

TEE_Result TEE_AEDecryptFinal(TEE_OperationHandle operation,
			      const void *srcData, size_t srcLen,
			      void *destData, size_t *destLen, void *tag,
			      size_t tagLen)
{
	if (tagLen != operation->tag_size)
		return TEE_ERROR_MAC_INVALID;
	touch(tag, tagLen);
	if (is_ccm(operation))
		return run_ccm(operation, srcData, srcLen, destData, destLen,
			       tag);
	if (TEE_AEUpdate(operation, srcData, srcLen, destData, destLen))
		return TEE_ERROR_SHORT_BUFFER;
	must(EVP_CIPHER_CTX_ctrl(operation->cipher, EVP_CTRL_AEAD_SET_TAG,
				 (int)tagLen, tag));
	return finish(operation) == 1 ? TEE_SUCCESS : TEE_ERROR_MAC_INVALID;
}
