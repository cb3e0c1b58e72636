#include <string.h>
#include <tee_internal_api.h>

#include "probe.h"

static uint8_t held[PROBE_SIZE];

TEE_Result TA_CreateEntryPoint(void)
{
	return TEE_SUCCESS;
}

void TA_DestroyEntryPoint(void)
{
}

TEE_Result TA_OpenSessionEntryPoint(uint32_t types __unused,
				    TEE_Param params[4] __unused,
				    void **session __unused)
{
	return TEE_SUCCESS;
}

void TA_CloseSessionEntryPoint(void *session __unused)
{
}

static void spin(uint64_t instructions)
{
	uint64_t rounds = instructions / 2;

	__asm__ volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(rounds) : : "cc");
}

static TEE_Result store(void)
{
	TEE_ObjectHandle object = TEE_HANDLE_NULL;
	TEE_Result result = TEE_CreatePersistentObject(
		TEE_STORAGE_PRIVATE, "held", 4, TEE_DATA_FLAG_OVERWRITE,
		TEE_HANDLE_NULL, held, sizeof(held), &object);

	TEE_CloseObject(object);
	return result;
}

static TEE_Result load(void)
{
	TEE_ObjectHandle object = TEE_HANDLE_NULL;
	size_t size = 0;
	TEE_Result result =
		TEE_OpenPersistentObject(TEE_STORAGE_PRIVATE, "held", 4,
					 TEE_DATA_FLAG_ACCESS_READ, &object);

	if (!result)
		result = TEE_ReadObjectData(object, held, sizeof(held), &size);
	TEE_CloseObject(object);
	return result;
}

TEE_Result TA_InvokeCommandEntryPoint(void *session __unused, uint32_t command,
				      uint32_t types, TEE_Param params[4])
{
	uint8_t *block = params[0].memref.buffer;
	TEE_Result result = TEE_SUCCESS;

	if (types != TEE_PARAM_TYPE_MEMREF_INOUT ||
	    params[0].memref.size != PROBE_SIZE)
		return TEE_ERROR_BAD_PARAMETERS;
	switch (command) {
	case PROBE_SPIN:
		spin(PROBE_SPIN_INSTRUCTIONS);
		break;
	case PROBE_HOLD:
		TEE_GenerateRandom(held, sizeof(held));
		break;
	case PROBE_STORE:
		result = store();
		break;
	case PROBE_LOAD:
		result = load();
		break;
	case PROBE_PANIC:
		TEE_Panic(0xbad);
		break;
	case PROBE_HANG:
		spin(UINT64_MAX);
		break;
	default:
		break;
	}
	for (size_t i = 0; i < PROBE_SIZE; i++)
		block[i] = ~held[i];
	return result;
}
