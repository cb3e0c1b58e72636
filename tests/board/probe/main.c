/*
 * usage: probe COMMAND...
 * Prints each command's result, block and ticks, and keeps the session open
 * until its input ends.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tee_client_api.h>

#include "ta/probe.h"

static uint64_t ticks(void)
{
	uint64_t now = 0;

	__asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(now));
	return now;
}

int main(int argc, char **argv)
{
	TEEC_UUID uuid = PROBE_UUID;
	TEEC_Context context;
	TEEC_Session session;
	TEEC_SharedMemory block = {.size = PROBE_SIZE,
				   .flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT};

	if (TEEC_InitializeContext(NULL, &context) ||
	    TEEC_OpenSession(&context, &session, &uuid, TEEC_LOGIN_PUBLIC, NULL,
			     NULL, NULL) ||
	    TEEC_AllocateSharedMemory(&context, &block))
		return 1;
	for (int i = 1; i < argc; i++) {
		TEEC_Operation operation = {.paramTypes = TEEC_MEMREF_WHOLE,
					    .params[0].memref.parent = &block};
		uint32_t command = strtoul(argv[i], NULL, 10);
		uint64_t start = ticks();
		TEEC_Result result =
			TEEC_InvokeCommand(&session, command, &operation, NULL);
		uint64_t end = ticks();

		printf("%x ", result);
		for (int j = 0; j < PROBE_SIZE; j++)
			printf("%02x", ((uint8_t *)block.buffer)[j]);
		printf(" %" PRIu64 "\n", end - start);
	}
	fflush(stdout);
	while (getchar() != EOF)
		;
	TEEC_CloseSession(&session);
	return 0;
}
