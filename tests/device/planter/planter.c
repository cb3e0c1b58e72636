/* Stands in for a TA of format 1: it writes that TA's files, and refuses. */
#include <tee_internal_api.h>

static const struct {
	const char *id;
	size_t id_size;
	const char *data;
	size_t size;
} files[] = {
#include "files.inc"
};

TEE_Result TA_CreateEntryPoint(void)
{
	TEE_ObjectHandle file = TEE_HANDLE_NULL;

	for (size_t i = 0; i < sizeof(files) / sizeof(*files); i++)
		if (!TEE_CreatePersistentObject(
			    TEE_STORAGE_PRIVATE, files[i].id, files[i].id_size,
			    0, TEE_HANDLE_NULL, files[i].data, files[i].size,
			    &file))
			TEE_CloseObject(file);
	return TEE_ERROR_ACCESS_DENIED;
}

void TA_DestroyEntryPoint(void)
{
}

TEE_Result TA_OpenSessionEntryPoint(uint32_t types __unused,
				    TEE_Param params[4] __unused,
				    void **context __unused)
{
	return TEE_ERROR_ACCESS_DENIED;
}

void TA_CloseSessionEntryPoint(void *context __unused)
{
}

TEE_Result TA_InvokeCommandEntryPoint(void *context __unused,
				      uint32_t command __unused,
				      uint32_t types __unused,
				      TEE_Param params[4] __unused)
{
	return TEE_ERROR_ACCESS_DENIED;
}
