/* Preloaded, it adds a line to /tmp/calls for each call into the TA. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <tee_client_api.h>
#include <unistd.h>

TEEC_Result TEEC_InvokeCommand(TEEC_Session *session, uint32_t commandID,
			       TEEC_Operation *operation,
			       uint32_t *returnOrigin)
{
	void *library = dlopen("libteec.so.2", RTLD_NOW);
	__typeof__(&TEEC_InvokeCommand) real =
		dlsym(library, "TEEC_InvokeCommand");
	const TEEC_Result result =
		real(session, commandID, operation, returnOrigin);
	const int file = open("/tmp/calls", O_WRONLY | O_APPEND);

	dprintf(file, "%u %u %u\n", commandID, result, geteuid());
	close(file);
	return result;
}
