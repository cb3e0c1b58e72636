/* What the functions of every generated host library are built from. */
#ifndef SPLIT_CLIENT_H
#define SPLIT_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "split_session.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
	       "the TA is little-endian");

/* In the order of the service's own enums. */
enum split_error {
	SPLIT_OK,
	SPLIT_ERROR_FAILED,
	SPLIT_ERROR_ARGUMENT,
	SPLIT_ERROR_HANDLE,
	SPLIT_ERROR_QUOTA,
	SPLIT_ERROR_DENIED,
	SPLIT_ERROR_NOT_FOUND,
	SPLIT_ERROR_EXISTS,
	SPLIT_ERROR_STORAGE,
	SPLIT_ERROR_CORRUPT,
	SPLIT_ERROR_MEMORY,
	SPLIT_ERROR_NO_TEE,
	SPLIT_ERROR_NO_TA,
	SPLIT_ERROR_DEAD,
	SPLIT_ERROR_PROTOCOL,
	SPLIT_ERROR_TEE,
	SPLIT_ERROR_FORKED,
	SPLIT_ERROR_STATE_LOST,
	SPLIT_ERROR_NO_RPMB,
	SPLIT_ERROR_DOWNGRADE,
	SPLIT_ERROR_BOUNDS,
	SPLIT_ERROR_CPU,
};

/* What stands where the TA is to write a result code, until it does. */
#define SPLIT_UNWRITTEN 0x535000ff

enum split_login {
	SPLIT_LOGIN_USER,
	SPLIT_LOGIN_GROUP,
	SPLIT_LOGIN_PUBLIC,
};

/* One call of an entry. The host's parts work on `block` and `local`. */
struct split_call {
	struct split_session *session;
	const struct split_entry *entry;
	const void *args;
	char *block;
	char *local;
	size_t *sizes; /* of its values of variable length, at `local` */
};

struct split_entry {
	const struct split_service *service;
	uint32_t command; /* the first; 0 if it runs wholly in the host */
	size_t batch, size, fixed_size, local_size;
	size_t stack_size;	/* to wipe after it, if it may meet secrets */
	const size_t *variable; /* offsets of its values of variable length */
	size_t variables;
	bool uses_storage;
	size_t args_size, error_offset, status_offset;
	/* All that comes before the first command, and all that comes after. */
	enum split_error (*start)(struct split_call *call);
	enum split_error (*finish)(struct split_call *call);
};

extern _Thread_local struct split_last {
	int status;
	uint32_t tee_result;
} split_last;

/* split_session.c */
enum split_error split_open_session(struct split_session **session,
				    const struct split_service *service,
				    enum split_login login, uint32_t group);
void split_close_session(struct split_session *session);
enum split_error split_close_handle(struct split_session *session,
				    uint32_t kind, uint64_t handle);
enum split_error split_reset_lost_state(const struct split_service *service);
/* Takes the session's lock, unless another process opened the session. */
enum split_error split_lock(struct split_session *session);
bool split_cpu_is_lacking(const struct split_service *service);
enum split_error split_error_of(uint32_t result);
/* These need the session's lock. */
enum split_error split_invoke(struct split_session *session, uint32_t command,
			      size_t offset, size_t size, bool uses_storage);
void split_discard(struct split_call *call, uint64_t handle);
void split_cancel(struct split_call *call);

/* split_run.c */
enum split_error split_run(struct split_session *session,
			   const struct split_entry *entry, void *args,
			   size_t count);

/* split_names.c */
enum split_error split_use_name(struct split_session *session, uint32_t command,
				const char *name, uint64_t *handle);
enum split_error split_list_names(struct split_session *session,
				  uint32_t command,
				  void (*visit)(const char *, void *),
				  void *context);

static inline uint64_t split_get(const char *from, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, from, size);
	return value;
}

static inline void split_put(char *to, size_t size, uint64_t value)
{
	memcpy(to, &value, size);
}

/* Unlike memcpy, it takes NULL when there is nothing to copy. */
static inline void split_move(void *to, const void *from, size_t size)
{
	if (size)
		memcpy(to, from, size);
}

static inline void split_wipe(void *bytes, size_t size)
{
	memset(bytes, 0, size);
	__asm__ volatile("" : : "r"(bytes) : "memory");
}

static inline uint64_t split_status(const struct split_call *call)
{
	return split_get(call->block, 8);
}

/* Sends a later command of an entry of several calls. */
static inline enum split_error split_resume(struct split_call *call,
					    uint32_t command)
{
	return split_invoke(call->session, command, 0, call->entry->size,
			    call->entry->uses_storage);
}

#endif
