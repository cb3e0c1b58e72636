/* One sealing or opening with an AES mode of the GlobalPlatform API. */
#ifndef SPLIT_TEE_AEAD_H
#define SPLIT_TEE_AEAD_H

#include "../split_tee.h"
#include "operation.h"

struct aead {
	uint32_t algorithm;
	size_t tag_size;
	const uint8_t *key;
	size_t key_size;
	const uint8_t *nonce;
	size_t nonce_size;
	const uint8_t *aad;
	size_t aad_size;
};

static inline TEE_OperationHandle aead_start(const struct aead *with,
					     uint32_t mode, size_t size)
{
	const size_t key_size = with->key_size;
	TEE_OperationHandle operation = TEE_HANDLE_NULL;

	if (key_size != 16 && key_size != 24 && key_size != 32)
		return TEE_HANDLE_NULL;
	operation = keyed_operation(with->algorithm, mode, TEE_TYPE_AES,
				    with->key, (uint32_t)key_size);
	if (operation == TEE_HANDLE_NULL)
		return TEE_HANDLE_NULL;
	if (TEE_AEInit(operation, with->nonce, with->nonce_size,
		       8 * (uint32_t)with->tag_size, with->aad_size, size)) {
		TEE_FreeOperation(operation);
		return TEE_HANDLE_NULL;
	}
	if (with->aad_size)
		TEE_AEUpdateAAD(operation, with->aad, with->aad_size);
	return operation;
}

static inline int aead_seal(const struct aead *with, uint8_t *out, uint8_t *tag,
			    const uint8_t *in, size_t size)
{
	TEE_OperationHandle operation =
		aead_start(with, TEE_MODE_ENCRYPT, size);
	TEE_Result result = TEE_ERROR_GENERIC;
	tee_size out_size = size;
	tee_size tag_size = with->tag_size;

	if (operation != TEE_HANDLE_NULL) {
		result = TEE_AEEncryptFinal(operation, in, size, out, &out_size,
					    tag, &tag_size);
		TEE_FreeOperation(operation);
	}
	if (!result)
		return SPLIT_TEE_OK;
	TEE_MemFill(tag, 0, with->tag_size);
	return fail(SPLIT_TEE_FAILED, out, size);
}

static inline int aead_open(const struct aead *with, uint8_t *out,
			    const uint8_t *tag, const uint8_t *in, size_t size)
{
	TEE_OperationHandle operation =
		aead_start(with, TEE_MODE_DECRYPT, size);
	TEE_Result result = TEE_ERROR_GENERIC;
	tee_size out_size = size;

	if (operation != TEE_HANDLE_NULL) {
		/* The API reads the tag only, but does not say const. */
		result = TEE_AEDecryptFinal(operation, in, size, out, &out_size,
					    (void *)tag, with->tag_size);
		TEE_FreeOperation(operation);
	}
	if (!result)
		return SPLIT_TEE_OK;
	TEE_MemFill(out, 0, size);
	return result == TEE_ERROR_MAC_INVALID ? SPLIT_TEE_FORGED
					       : SPLIT_TEE_FAILED;
}

#endif
