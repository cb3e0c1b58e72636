#include <tee_internal_api.h>

#include "../split_tee.h"
#include "operation.h"

int split_sha256(uint8_t digest[32], const uint8_t *data, size_t size)
{
	TEE_OperationHandle operation = TEE_HANDLE_NULL;
	TEE_Result result = TEE_SUCCESS;
	tee_size digest_size = 32;

	if (TEE_AllocateOperation(&operation, TEE_ALG_SHA256, TEE_MODE_DIGEST,
				  0))
		return fail(SPLIT_TEE_FAILED, digest, 32);
	result = TEE_DigestDoFinal(operation, data, size, digest, &digest_size);
	TEE_FreeOperation(operation);
	return result ? fail(SPLIT_TEE_FAILED, digest, 32) : SPLIT_TEE_OK;
}
