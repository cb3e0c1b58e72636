/* The one service of OP-TEE's system PTA that contracts use: a TA's own key. */
#include <openssl/hmac.h>
#include <pta_system.h>
#include <string.h>
#include <tee_internal_api.h>

#include "simulator.h"

TEE_Result TEE_OpenTASession(const TEE_UUID *destination,
			     uint32_t cancellationRequestTimeout __unused,
			     uint32_t paramTypes __unused,
			     TEE_Param params[TEE_NUM_PARAMS] __unused,
			     TEE_TASessionHandle *session,
			     uint32_t *returnOrigin)
{
	const TEE_UUID system = PTA_SYSTEM_UUID;

	*session = TEE_HANDLE_NULL;
	if (returnOrigin)
		*returnOrigin = TEE_ORIGIN_TEE;
	if (memcmp(destination, &system, sizeof(system)) != 0)
		return TEE_ERROR_ITEM_NOT_FOUND;
	*session = simulator_allocate(1, NULL);
	return TEE_SUCCESS;
}

void TEE_CloseTASession(TEE_TASessionHandle session)
{
	simulator_free(session);
}

/* There is no hardware key here: the result depends on the UUID and data alone.
 */
TEE_Result TEE_InvokeTACommand(TEE_TASessionHandle session,
			       uint32_t cancellationRequestTimeout __unused,
			       uint32_t commandID, uint32_t paramTypes,
			       TEE_Param params[TEE_NUM_PARAMS],
			       uint32_t *returnOrigin)
{
	uint8_t data[TA_DERIVED_EXTRA_DATA_MAX_SIZE];
	uint8_t key[TA_DERIVED_KEY_MAX_SIZE];

	simulator_require(session, "an open session");
	if (returnOrigin)
		*returnOrigin = TEE_ORIGIN_TRUSTED_APP;
	if (commandID != PTA_SYSTEM_DERIVE_TA_UNIQUE_KEY)
		return TEE_ERROR_NOT_IMPLEMENTED;
	if (paramTypes != TEE_PARAM_TYPES(TEE_PARAM_TYPE_MEMREF_INPUT,
					  TEE_PARAM_TYPE_MEMREF_OUTPUT, 0, 0) ||
	    params[0].memref.size > sizeof(data) ||
	    params[1].memref.size < TA_DERIVED_KEY_MIN_SIZE ||
	    params[1].memref.size > sizeof(key))
		return TEE_ERROR_BAD_PARAMETERS;
	if (params[0].memref.size)
		memcpy(data, params[0].memref.buffer, params[0].memref.size);
	HMAC(EVP_sha256(), &simulator_current->uuid, sizeof(TEE_UUID), data,
	     params[0].memref.size, key, NULL);
	memcpy(params[1].memref.buffer, key, params[1].memref.size);
	return TEE_SUCCESS;
}
