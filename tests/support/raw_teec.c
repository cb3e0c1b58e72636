/* Makes the libteec calls that raw_teec.py asks for, without any host library.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tee_client_api.h>

#define SESSIONS 64
#define BLOCK_SIZE (1 << 20)
#define MAX_FLIPS 8

enum action {
	OPEN,
	CLOSE,
	INVOKE,
	FLIP
};

struct request {
	uint32_t action;
	uint32_t session;
	uint32_t number; /* a command, or a login */
	uint32_t sent;	 /* bytes that follow, for the start of the block */
	uint32_t wanted; /* bytes of the block to reply with */
	struct {
		uint32_t type;
		int32_t offset; /* negative for a null buffer */
		uint32_t size;	/* or a value */
	} slots[4];
};

static TEEC_Context context;
static TEEC_Session sessions[SESSIONS];
static TEEC_SharedMemory block = {.size = BLOCK_SIZE,
				  .flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT};

/* Bytes of the block that a second thread keeps toggling. */
static struct flip {
	uint32_t offset;
	uint32_t mask;
} flips[MAX_FLIPS];
static size_t flip_count;
static atomic_bool flipping;
static pthread_t flipper;

static void *flip(void *unused)
{
	atomic_uchar *bytes = block.buffer;

	for (uint32_t state = 1; flipping;
	     state = state * 1664525 + 1013904223) {
		const struct flip *next = &flips[(state >> 16) % flip_count];

		atomic_fetch_xor(&bytes[next->offset], next->mask);
	}
	return unused;
}

/* The first call starts the second thread, and the next one stops it. */
static TEEC_Result toggle_flipper(size_t size)
{
	if (atomic_exchange(&flipping, size != 0))
		return pthread_join(flipper, NULL);
	flip_count = size / sizeof(*flips);
	memcpy(flips, block.buffer, size);
	return pthread_create(&flipper, NULL, flip, NULL);
}

static TEEC_Result invoke(const struct request *request, uint32_t *origin)
{
	TEEC_Operation operation = {0};

	for (int i = 0; i < 4; i++) {
		TEEC_Parameter *parameter = &operation.params[i];
		uint32_t type = request->slots[i].type;
		int32_t offset = request->slots[i].offset;
		uint32_t size = request->slots[i].size;

		operation.paramTypes |= type << (4 * i);
		if (type >= TEEC_MEMREF_WHOLE)
			parameter->memref = (TEEC_RegisteredMemoryReference){
				&block, size, offset};
		else if (type >= TEEC_MEMREF_TEMP_INPUT)
			parameter->tmpref = (TEEC_TempMemoryReference){
				offset < 0 ? NULL
					   : (char *)block.buffer + offset,
				size};
		else
			parameter->value = (TEEC_Value){size, size};
	}
	return TEEC_InvokeCommand(&sessions[request->session], request->number,
				  &operation, origin);
}

static TEEC_Result act(const struct request *request, uint32_t *origin)
{
	TEEC_Session *session = &sessions[request->session];

	switch (request->action) {
	case OPEN:
		return TEEC_OpenSession(&context, session, block.buffer,
					request->number, NULL, NULL, origin);
	case CLOSE:
		TEEC_CloseSession(session);
		return TEEC_SUCCESS;
	case INVOKE:
		return invoke(request, origin);
	default:
		return toggle_flipper(request->sent);
	}
}

int main(void)
{
	struct request request;

	if (TEEC_InitializeContext(NULL, &context) ||
	    TEEC_AllocateSharedMemory(&context, &block) || !block.buffer)
		return 1;
	while (fread(&request, sizeof(request), 1, stdin)) {
		uint32_t reply[2] = {0, 0};

		if (request.session >= SESSIONS || request.sent > BLOCK_SIZE ||
		    request.wanted > BLOCK_SIZE ||
		    fread(block.buffer, 1, request.sent, stdin) != request.sent)
			return 1;
		reply[0] = act(&request, &reply[1]);
		fwrite(reply, sizeof(reply), 1, stdout);
		fwrite(block.buffer, 1, request.wanted, stdout);
		fflush(stdout);
	}
	return 0;
}
