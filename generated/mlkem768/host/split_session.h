/* A service and a session with it, in the terms of the TEE client API. */
#ifndef SPLIT_SESSION_H
#define SPLIT_SESSION_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <tee_client_api.h>

struct split_service {
	TEEC_UUID uuid;
	size_t block_size, local_size, alignment;
	bool closing_stores;  /* a destructor may save persistent globals */
	unsigned long hwcaps; /* the bits of AArch64's AT_HWCAP that it needs */
};

/* Between calls, its shared block and its local memory are all zeros. */
struct split_session {
	const struct split_service *service;
	pid_t process; /* that opened it */
	bool unsaved;  /* its last call failed in storage */
	pthread_mutex_t lock;
	TEEC_Context context;
	TEEC_Session session;
	TEEC_SharedMemory shared;
	char *local;
};

/* Makes a call of libteec that the end of this process does not break off. */
void split_shield(void (*call)(void *), void *argument, bool needs_supplicant);

#endif
