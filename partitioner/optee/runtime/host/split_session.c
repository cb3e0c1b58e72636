/* Sessions, and the one shared block that each reuses. */
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "split_client.h"

#define CMD_CLOSE 1
#define CMD_CANCEL 2
/* They have a block of their own, after the others, to disturb no call. */
#define SMALL_BLOCK 32
#define AT_HANDLE 16
#define AT_KIND 24
/* The TA clears these four bytes when it has run a command. */
#define AT_RECEIPT 12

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
	case 0x53500010:
		return SPLIT_ERROR_BOUNDS;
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
	case TEEC_ERROR_BAD_FORMAT:
		return SPLIT_ERROR_CORRUPT;
	case 0x53500003:
		return SPLIT_ERROR_STATE_LOST;
	case 0x53500004:
		return SPLIT_ERROR_NO_RPMB;
	case TEEC_ERROR_OUT_OF_MEMORY:
		return SPLIT_ERROR_MEMORY;
	case TEEC_ERROR_TARGET_DEAD:
		return SPLIT_ERROR_DEAD;
	case TEEC_ERROR_NOT_SUPPORTED:
	case TEEC_ERROR_BAD_STATE:
	case SPLIT_UNWRITTEN:
	case 0xffff300f: /* TEE_ERROR_OVERFLOW */
		return SPLIT_ERROR_PROTOCOL;
	default:
		return SPLIT_ERROR_TEE;
	}
}

/* A 32-bit program is not told, but none of its code has such instructions. */
bool split_cpu_is_lacking(const struct split_service *service)
{
#if defined(__aarch64__) && !defined(SPLIT_SIMULATOR)
	return service->hwcaps && (service->hwcaps & ~getauxval(AT_HWCAP));
#else
	(void)service;
	return false;
#endif
}

/* One call of libteec. Its result stays a failure if the call is cut off. */
struct request {
	struct split_session *session;
	TEEC_Operation *operation;
	uint32_t number; /* a login or a command */
	const uint32_t *group;
	uint32_t origin;
	TEEC_Result result;
};

static void send_open(void *given)
{
	struct request *request = given;
	struct split_session *session = request->session;

	request->result = TEEC_OpenSession(
		&session->context, &session->session, &session->service->uuid,
		request->number, request->group, request->operation,
		&request->origin);
}

static void send_command(void *given)
{
	struct request *request = given;

	request->result =
		TEEC_InvokeCommand(&request->session->session, request->number,
				   request->operation, &request->origin);
}

static void send_close(void *session)
{
	TEEC_CloseSession(session);
}

static enum split_error open_ta(struct split_session *session,
				enum split_login login, uint32_t group,
				TEEC_Operation *operation)
{
	static const uint32_t methods[] = {TEEC_LOGIN_USER, TEEC_LOGIN_GROUP,
					   TEEC_LOGIN_PUBLIC};
	struct request request = {
		.session = session,
		.operation = operation,
		.number = methods[login],
		.group = login == SPLIT_LOGIN_GROUP ? &group : NULL,
		.result = TEEC_ERROR_COMMUNICATION,
	};
	TEEC_Result result = TEEC_SUCCESS;

	if (split_cpu_is_lacking(session->service))
		return SPLIT_ERROR_CPU;
	split_shield(send_open, &request, true);
	result = request.result;
	split_last.tee_result = result;
	if (result == TEEC_ERROR_ITEM_NOT_FOUND ||
	    result == TEEC_ERROR_SECURITY)
		return SPLIT_ERROR_NO_TA;
	/* Such a TA starts by trying those instructions. */
	if (result == TEEC_ERROR_TARGET_DEAD && session->service->hwcaps &&
	    sizeof(void *) == 4)
		return SPLIT_ERROR_CPU;
	/* OP-TEE remembers the highest version of each TA that it has loaded.
	 */
	if (result == TEEC_ERROR_ACCESS_CONFLICT &&
	    request.origin != TEEC_ORIGIN_TRUSTED_APP)
		return SPLIT_ERROR_DOWNGRADE;
	return split_error_of(result);
}

static void close_ta(struct split_session *session)
{
	split_shield(send_close, &session->session,
		     session->service->closing_stores);
}

static enum split_error connect_to_ta(struct split_session *session,
				      enum split_login login, uint32_t group)
{
	enum split_error error = open_ta(session, login, group, NULL);
	TEEC_Result result = TEEC_SUCCESS;

	if (error)
		return error;
	session->shared.size = session->service->block_size + SMALL_BLOCK;
	session->shared.flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT;
	result = TEEC_AllocateSharedMemory(&session->context, &session->shared);
	split_last.tee_result = result;
	if (result) {
		close_ta(session);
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
	opened->process = getpid();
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

enum split_error split_reset_lost_state(const struct split_service *service)
{
	struct split_session session = {.service = service};
	TEEC_Operation operation = {
		.paramTypes = TEEC_PARAM_TYPES(TEEC_NONE, TEEC_NONE, TEEC_NONE,
					       TEEC_VALUE_INPUT),
	};
	enum split_error error = SPLIT_OK;

	split_last.tee_result = TEEC_InitializeContext(NULL, &session.context);
	if (split_last.tee_result)
		return SPLIT_ERROR_NO_TEE;
	error = open_ta(&session, SPLIT_LOGIN_USER, 0, &operation);
	if (!error)
		close_ta(&session);
	TEEC_FinalizeContext(&session.context);
	return error;
}

/* In a child the lock may be held by a thread that is not there. */
enum split_error split_lock(struct split_session *session)
{
	if (session->process != getpid())
		return SPLIT_ERROR_FORKED;
	pthread_mutex_lock(&session->lock);
	return SPLIT_OK;
}

/* A child frees its own copies, and leaves the session to its parent. */
void split_close_session(struct split_session *session)
{
	if (!session)
		return;
	if (session->process == getpid()) {
		close_ta(session);
		pthread_mutex_destroy(&session->lock);
	}
	TEEC_ReleaseSharedMemory(&session->shared);
	TEEC_FinalizeContext(&session->context);
	free(session->local);
	free(session);
}

enum split_error split_invoke(struct split_session *session, uint32_t command,
			      size_t offset, size_t size, bool uses_storage)
{
	TEEC_Operation operation = {
		.paramTypes = TEEC_PARAM_TYPES(TEEC_MEMREF_PARTIAL_INOUT,
					       TEEC_NONE, TEEC_NONE, TEEC_NONE),
		.params[0].memref = {.parent = &session->shared,
				     .size = size,
				     .offset = offset},
	};
	char *receipt = (char *)session->shared.buffer + offset + AT_RECEIPT;
	struct request request = {
		.session = session,
		.operation = &operation,
		.number = command,
		.result = TEEC_ERROR_COMMUNICATION,
	};
	enum split_error error = SPLIT_OK;

	split_put(receipt, 4, SPLIT_UNWRITTEN);
	/* After a save has failed, any call tries it again. */
	split_shield(send_command, &request, uses_storage || session->unsaved);
	split_last.tee_result = request.result;
	error = split_error_of(split_last.tee_result);
	session->unsaved = error == SPLIT_ERROR_STORAGE;
	if (!error && split_get(receipt, 4))
		error = SPLIT_ERROR_PROTOCOL;
	split_put(receipt, 4, 0);
	return error;
}

static enum split_error send_small(struct split_session *session,
				   uint32_t command, uint64_t handle,
				   uint32_t kind)
{
	size_t offset = session->service->block_size;

	split_put((char *)session->shared.buffer + offset + AT_HANDLE, 8,
		  handle);
	split_put((char *)session->shared.buffer + offset + AT_KIND, 4, kind);
	return split_invoke(session, command, offset, SMALL_BLOCK,
			    session->service->closing_stores);
}

enum split_error split_close_handle(struct split_session *session,
				    uint32_t kind, uint64_t handle)
{
	enum split_error error = SPLIT_OK;

	if (!session)
		return SPLIT_ERROR_ARGUMENT;
	if (!handle)
		return SPLIT_ERROR_HANDLE;
	error = split_lock(session);
	if (error)
		return error;
	error = send_small(session, CMD_CLOSE, handle, kind);
	pthread_mutex_unlock(&session->lock);
	return error;
}

void split_discard(struct split_call *call, uint64_t handle)
{
	if (handle)
		send_small(call->session, CMD_CLOSE, handle, 0);
}

void split_cancel(struct split_call *call)
{
	send_small(call->session, CMD_CANCEL, 0, 0);
}
