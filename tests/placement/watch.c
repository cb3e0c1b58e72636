/*
 * Lets a test play the host's kernel: it shows each block on its way to the
 * TA, takes it back perhaps altered, and then shows the reply.
 */
#include <stdint.h>
#include <stdio.h>
#include <tee_client_api.h>

#include "player.h"

/* NOLINTBEGIN: the linker's --wrap dictates these names. */
TEEC_Result __real_TEEC_InvokeCommand(TEEC_Session *session, uint32_t command,
				      TEEC_Operation *operation,
				      uint32_t *origin);

TEEC_Result __wrap_TEEC_InvokeCommand(TEEC_Session *session, uint32_t command,
				      TEEC_Operation *operation,
				      uint32_t *origin)
{
	TEEC_RegisteredMemoryReference *memref = &operation->params[0].memref;
	uint8_t *block = (uint8_t *)memref->parent->buffer + memref->offset;
	TEEC_Result result = TEEC_SUCCESS;

	printf("call ");
	player_send(block, memref->size);
	player_end_line();
	player_receive(block, memref->size);

	result = __real_TEEC_InvokeCommand(session, command, operation, origin);

	player_send(block, memref->size);
	player_end_line();
	return result;
}
/* NOLINTEND */
