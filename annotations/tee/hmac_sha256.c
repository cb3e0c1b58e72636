#include "../split_tee.h"
#include "operation.h"

int split_hmac_sha256(uint8_t mac[32], const uint8_t *key, size_t key_size,
		      const uint8_t *data, size_t size)
{
	/* The TEE refuses short keys. HMAC pads them with zeros in any case. */
	uint8_t padded[SPLIT_HMAC_KEY_MAX] = {0};
	TEE_OperationHandle operation = TEE_HANDLE_NULL;
	TEE_Result result = TEE_SUCCESS;
	tee_size mac_size = 32;

	if (key_size > sizeof(padded))
		return fail(SPLIT_TEE_FAILED, mac, 32);
	for (size_t i = 0; i < key_size; i++)
		padded[i] = key[i];
	operation =
		keyed_operation(TEE_ALG_HMAC_SHA256, TEE_MODE_MAC,
				TEE_TYPE_HMAC_SHA256, padded, sizeof(padded));
	TEE_MemFill(padded, 0, sizeof(padded));
	if (operation == TEE_HANDLE_NULL)
		return fail(SPLIT_TEE_FAILED, mac, 32);
	TEE_MACInit(operation, NULL, 0);
	result = TEE_MACComputeFinal(operation, data, size, mac, &mac_size);
	TEE_FreeOperation(operation);
	return result ? fail(SPLIT_TEE_FAILED, mac, 32) : SPLIT_TEE_OK;
}
