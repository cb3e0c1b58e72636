/* Sessions, and the one shared block that each reuses. */
#include <stdlib.h>

#include "split_client.h"

#define CMD_CLOSE 1
#define CMD_CANCEL 2
/* They have a block of their own, after the others, to disturb no call. */
#define SMALL_BLOCK 32
#define AT_HANDLE 16

_Thread_local struct split_last split_last;

enum split_error split_error_of(uint32_t result)
{
	switch (result) {
	case TEEC_SUCCESS:
		return SPLIT_OK;
	case TEEC_ERROR_BAD_PARAMETERS:
		return SPLIT_ERROR_ARGUMENT;
	case 0x53500001:
		return SPLIT_ERROR_HANDLE;
	case 0x53500002:
		return SPLIT_ERROR_QUOTA;
	case TEEC_ERROR_ACCESS_DENIED:
		return SPLIT_ERROR_DENIED;
	case TEEC_ERROR_ITEM_NOT_FOUND:
		return SPLIT_ERROR_NOT_FOUND;
	case TEEC_ERROR_ACCESS_CONFLICT:
		return SPLIT_ERROR_EXISTS;
	case 0xffff3041: /* TEE_ERROR_STORAGE_NO_SPACE */
	case 0xf0100003: /* TEE_ERROR_STORAGE_NOT_AVAILABLE */
		return SPLIT_ERROR_STORAGE;
	case 0xf0100001: /* TEE_ERROR_CORRUPT_OBJECT */
		return SPLIT_ERROR_CORRUPT;
	case TEEC_ERROR_OUT_OF_MEMORY:
		return SPLIT_ERROR_MEMORY;
	case TEEC_ERROR_TARGET_DEAD:
		return SPLIT_ERROR_DEAD;
	case TEEC_ERROR_NOT_SUPPORTED:
	case TEEC_ERROR_BAD_STATE:
	case 0xffff300f: /* TEE_ERROR_OVERFLOW */
		return SPLIT_ERROR_PROTOCOL;
	default:
		return SPLIT_ERROR_TEE;
	}
}

static enum split_error connect_to_ta(struct split_session *session,
				      enum split_login login, uint32_t group)
{
	static const uint32_t methods[] = {TEEC_LOGIN_USER, TEEC_LOGIN_GROUP,
					   TEEC_LOGIN_PUBLIC};
	uint32_t origin = 0;
	TEEC_Result result = TEEC_OpenSession(
		&session->context, &session->session, &session->service->uuid,
		methods[login], login == SPLIT_LOGIN_GROUP ? &group : NULL,
		NULL, &origin);

	split_last.tee_result = result;
	if (result == TEEC_ERROR_ITEM_NOT_FOUND ||
	    result == TEEC_ERROR_SECURITY)
		return SPLIT_ERROR_NO_TA;
	if (result)
		return split_error_of(result);

	session->shared.size = session->service->block_size + SMALL_BLOCK;
	session->shared.flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT;
	result = TEEC_AllocateSharedMemory(&session->context, &session->shared);
	split_last.tee_result = result;
	if (result) {
		TEEC_CloseSession(&session->session);
		return SPLIT_ERROR_MEMORY;
	}
	memset(session->shared.buffer, 0, session->shared.size);
	return SPLIT_OK;
}

enum split_error split_open_session(struct split_session **session,
				    const struct split_service *service,
				    enum split_login login, uint32_t group)
{
	size_t local_size = service->local_size + service->alignment;
	enum split_error error = SPLIT_ERROR_MEMORY;
	struct split_session *opened = NULL;

	if (login > SPLIT_LOGIN_PUBLIC)
		return SPLIT_ERROR_ARGUMENT;
	opened = calloc(1, sizeof(*opened));
	if (!opened)
		return SPLIT_ERROR_MEMORY;
	opened->service = service;
	opened->local = aligned_alloc(service->alignment, local_size);
	if (!opened->local)
		goto free_memory;
	memset(opened->local, 0, local_size);

	error = SPLIT_ERROR_NO_TEE;
	split_last.tee_result = TEEC_InitializeContext(NULL, &opened->context);
	if (split_last.tee_result)
		goto free_memory;
	error = connect_to_ta(opened, login, group);
	if (!error) {
		pthread_mutex_init(&opened->lock, NULL);
		*session = opened;
		return SPLIT_OK;
	}
	TEEC_FinalizeContext(&opened->context);
free_memory:
	free(opened->local);
	free(opened);
	return error;
}

void split_close_session(struct split_session *session)
{
	if (!session)
		return;
	TEEC_CloseSession(&session->session);
	TEEC_ReleaseSharedMemory(&session->shared);
	TEEC_FinalizeContext(&session->context);
	pthread_mutex_destroy(&session->lock);
	free(session->local);
	free(session);
}

enum split_error split_invoke(struct split_session *session, uint32_t command,
			      size_t offset, size_t size)
{
	TEEC_Operation operation = {
		.paramTypes = TEEC_PARAM_TYPES(TEEC_MEMREF_PARTIAL_INOUT,
					       TEEC_NONE, TEEC_NONE, TEEC_NONE),
		.params[0].memref = {.parent = &session->shared,
				     .size = size,
				     .offset = offset},
	};
	uint32_t origin = 0;

	split_last.tee_result = TEEC_InvokeCommand(&session->session, command,
						   &operation, &origin);
	return split_error_of(split_last.tee_result);
}

static enum split_error send_small(struct split_session *session,
				   uint32_t command, uint64_t handle)
{
	size_t offset = session->service->block_size;

	split_put((char *)session->shared.buffer + offset + AT_HANDLE, 8,
		  handle);
	return split_invoke(session, command, offset, SMALL_BLOCK);
}

enum split_error split_close_handle(struct split_session *session,
				    unsigned int kind, uint64_t handle)
{
	enum split_error error = SPLIT_OK;

	if (!session)
		return SPLIT_ERROR_ARGUMENT;
	if (!handle || (handle >> 16 & 0xff) != kind)
		return SPLIT_ERROR_HANDLE;
	pthread_mutex_lock(&session->lock);
	error = send_small(session, CMD_CLOSE, handle);
	pthread_mutex_unlock(&session->lock);
	return error;
}

void split_discard(struct split_call *call, uint64_t handle)
{
	if (handle)
		send_small(call->session, CMD_CLOSE, handle);
}

void split_cancel(struct split_call *call)
{
	send_small(call->session, CMD_CANCEL, 0);
}
