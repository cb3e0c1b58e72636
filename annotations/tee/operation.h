/* Sets up a keyed operation of the GlobalPlatform API, and reports failure. */
#ifndef SPLIT_TEE_OPERATION_H
#define SPLIT_TEE_OPERATION_H

#include <tee_internal_api.h>

/* Before OP-TEE 3.21 the API gave sizes back in 32 bits. */
#if defined(TEE_CORE_API_MINOR_VERSION) && TEE_CORE_API_MINOR_VERSION >= 3
typedef size_t tee_size;
#else
typedef uint32_t tee_size;
#endif

/* A function that fails still writes its outputs, as its contract says. */
static inline int fail(int status, uint8_t *output, size_t size)
{
	TEE_MemFill(output, 0, size);
	return status;
}

/* Gives TEE_HANDLE_NULL if the TEE refuses the key or has no memory. */
static inline TEE_OperationHandle
operation_with(uint32_t algorithm, uint32_t mode, uint32_t key_type,
	       uint32_t bits, const TEE_Attribute *parts, uint32_t count)
{
	TEE_OperationHandle operation = TEE_HANDLE_NULL;
	TEE_ObjectHandle object = TEE_HANDLE_NULL;

	if (TEE_AllocateTransientObject(key_type, bits, &object))
		return TEE_HANDLE_NULL;
	if (TEE_PopulateTransientObject(object, parts, count) ||
	    TEE_AllocateOperation(&operation, algorithm, mode, bits)) {
		operation = TEE_HANDLE_NULL;
	} else if (TEE_SetOperationKey(operation, object)) {
		TEE_FreeOperation(operation);
		operation = TEE_HANDLE_NULL;
	}
	TEE_FreeTransientObject(object);
	return operation;
}

static inline TEE_OperationHandle
keyed_operation(uint32_t algorithm, uint32_t mode, uint32_t key_type,
		const uint8_t *key, uint32_t key_size)
{
	TEE_Attribute value = {0};

	TEE_InitRefAttribute(&value, TEE_ATTR_SECRET_VALUE, key, key_size);
	return operation_with(algorithm, mode, key_type, 8 * key_size, &value,
			      1);
}

#endif
