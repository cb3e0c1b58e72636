#include <pta_system.h>
#include <tee_internal_api.h>

#include "../split_tee.h"
#include "operation.h"

int split_unique_key(uint8_t key[32], const uint8_t *label, size_t size)
{
	const TEE_UUID system = PTA_SYSTEM_UUID;
	const uint32_t types = TEE_PARAM_TYPES(
		TEE_PARAM_TYPE_MEMREF_INPUT, TEE_PARAM_TYPE_MEMREF_OUTPUT,
		TEE_PARAM_TYPE_NONE, TEE_PARAM_TYPE_NONE);
	TEE_Param params[TEE_NUM_PARAMS] = {
		{.memref = {.buffer = size ? (void *)label : NULL,
			    .size = size}},
		{.memref = {.buffer = key, .size = 32}},
	};
	TEE_TASessionHandle session = TEE_HANDLE_NULL;
	TEE_Result result = TEE_SUCCESS;

	if (size > SPLIT_UNIQUE_LABEL_MAX)
		return fail(SPLIT_TEE_FAILED, key, 32);
	if (TEE_OpenTASession(&system, TEE_TIMEOUT_INFINITE, 0, NULL, &session,
			      NULL))
		return fail(SPLIT_TEE_FAILED, key, 32);
	result = TEE_InvokeTACommand(session, TEE_TIMEOUT_INFINITE,
				     PTA_SYSTEM_DERIVE_TA_UNIQUE_KEY, types,
				     params, NULL);
	TEE_CloseTASession(session);
	return result ? fail(SPLIT_TEE_FAILED, key, 32) : SPLIT_TEE_OK;
}
