/* A stand-in for libteec that calls the TAs linked into this program. */
#include <openssl/sha.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tee_client_api.h>

#include "simulator.h"

#define MAX_SESSIONS 1024
#define ALIGNMENT 16

struct session {
	struct simulator_ta *ta;
	TEE_Identity client;
	void *state;
};

/* One memref: the client's bytes, and the copy that the TA sees. */
struct mapping {
	char *client;
	size_t size;
	size_t *reported_size;
	char *allocation;
	char *copy;
};

struct simulator_ta *simulator_current;
TEE_Identity simulator_client;

static pthread_mutex_t secure_world = PTHREAD_MUTEX_INITIALIZER;
static struct simulator_ta *tas;
static struct session sessions[MAX_SESSIONS];
static uint32_t user;

void simulator_register(struct simulator_ta *ta)
{
	struct simulator_ta *kept = malloc(sizeof(*kept));

	simulator_require(kept, "memory for a TA");
	*kept = *ta;
	kept->next = tas;
	tas = kept;
}

void simulator_set_user(uint32_t uid)
{
	user = uid;
}

/* The variables lie between ASan's red zones, which memcpy would report. */
__attribute__((no_sanitize("address", "undefined", "coverage"))) static void
copy_unchecked(char *to, const char *from, size_t size)
{
	typedef uint64_t word __attribute__((aligned(1), may_alias));
	size_t i = 0;

	for (; i + sizeof(word) <= size; i += sizeof(word))
		*(volatile word *)(to + i) = *(const word *)(from + i);
	for (; i < size; i++)
		((volatile char *)to)[i] = from[i];
}

static TEE_Result start_instance(struct simulator_ta *ta)
{
	TEE_Result result = TEE_SUCCESS;

	for (size_t i = 0; i < 2; i++) {
		struct simulator_span *span = &ta->variables[i];
		size_t size = span->end - span->start;

		if (span->initial) {
			copy_unchecked(span->start, span->initial, size);
			continue;
		}
		span->initial = malloc(size + 1);
		simulator_require(span->initial, "memory for a TA");
		copy_unchecked(span->initial, span->start, size);
	}
	result = ta->create();
	ta->running = !result;
	return result;
}

static void end_instance(struct simulator_ta *ta)
{
	simulator_current = ta;
	if (ta->running)
		ta->destroy();
	ta->running = false;
	simulator_free_all();
}

void simulator_end_instances(void)
{
	for (struct simulator_ta *ta = tas; ta; ta = ta->next)
		end_instance(ta);
}

/* The version 5 UUID by which Linux names a user or a group to OP-TEE. */
static TEE_UUID name_client(const char *what, uint32_t id)
{
	uint8_t text[32] = {0x58, 0xac, 0x9c, 0xa0, 0x20, 0x86, 0x46, 0x83,
			    0xa1, 0xb8, 0xec, 0x4b, 0xc0, 0x8e, 0x01, 0xb6};
	int size = snprintf((char *)text + 16, 16, "%s=%x", what, id);
	uint8_t h[SHA_DIGEST_LENGTH];
	TEE_UUID uuid;

	SHA1(text, 16 + size, h);
	uuid.timeLow = (uint32_t)h[0] << 24 | h[1] << 16 | h[2] << 8 | h[3];
	uuid.timeMid = h[4] << 8 | h[5];
	uuid.timeHiAndVersion = (0x50 | (h[6] & 0x0f)) << 8 | h[7];
	h[8] = 0x80 | (h[8] & 0x3f);
	memcpy(uuid.clockSeqAndNode, h + 8, sizeof(uuid.clockSeqAndNode));
	return uuid;
}

/* Returns the type that the TA sees, and finds a memref's bytes. */
static uint32_t locate(uint32_t type, TEEC_Parameter *from, struct mapping *map)
{
	TEEC_SharedMemory *parent = from->memref.parent;

	if (type >= TEEC_MEMREF_TEMP_INPUT && type <= TEEC_MEMREF_TEMP_INOUT) {
		*map = (struct mapping){.client = from->tmpref.buffer,
					.size = from->tmpref.size,
					.reported_size = &from->tmpref.size};
		return type;
	}
	if (type < TEEC_MEMREF_WHOLE)
		return type;
	*map = (struct mapping){.client = parent->buffer,
				.size = parent->size,
				.reported_size = &from->memref.size};
	if (type == TEEC_MEMREF_WHOLE)
		return TEEC_MEMREF_TEMP_INPUT - 1 + parent->flags;
	simulator_require(from->memref.offset <= parent->size &&
				  from->memref.size <=
					  parent->size - from->memref.offset,
			  "a memref within its shared memory");
	map->client += from->memref.offset;
	map->size = from->memref.size;
	return type - TEEC_MEMREF_PARTIAL_INPUT + TEEC_MEMREF_TEMP_INPUT;
}

/* The copy ends where the memref does, so ASan sees any overrun. */
static void map_copy(struct mapping *map)
{
	size_t skew = (uintptr_t)map->client % ALIGNMENT;

	map->allocation = malloc(skew + map->size);
	simulator_require(map->allocation, "memory for a memref");
	map->copy = memcpy(map->allocation + skew, map->client, map->size);
}

static TEE_Result enter(struct session *session, const uint32_t *command,
			TEEC_Operation *operation)
{
	struct mapping maps[4] = {{0}};
	TEE_Param params[4] = {{{0}}};
	uint32_t types = 0;
	TEE_Result result = TEE_SUCCESS;

	for (int i = 0; operation && i < 4; i++) {
		types |= locate(TEEC_PARAM_TYPE_GET(operation->paramTypes, i),
				&operation->params[i], &maps[i])
			 << (4 * i);
		if (maps[i].client)
			map_copy(&maps[i]);
		if (maps[i].reported_size)
			params[i] = (TEE_Param){{maps[i].copy, maps[i].size}};
		else if (TEE_PARAM_TYPE_GET(types, i))
			params[i] = (TEE_Param){
				.value = {operation->params[i].value.a,
					  operation->params[i].value.b}};
	}
	simulator_current = session->ta;
	simulator_client = session->client;
	result = command ? session->ta->invoke(session->state, *command, types,
					       params)
			 : session->ta->open(types, params, &session->state);
	for (int i = 0; operation && i < 4; i++) {
		bool output = TEE_PARAM_TYPE_GET(types, i) & TEEC_VALUE_OUTPUT;

		if (output && maps[i].copy)
			memcpy(maps[i].client, maps[i].copy, maps[i].size);
		if (output && maps[i].reported_size)
			*maps[i].reported_size = params[i].memref.size;
		else if (output)
			operation->params[i].value = (TEEC_Value){
				params[i].value.a, params[i].value.b};
		free(maps[i].allocation);
	}
	return result;
}

static void release(struct session *session)
{
	if (!--session->ta->sessions && !session->ta->keep_alive)
		end_instance(session->ta);
	session->ta = NULL;
}

static TEE_Result open_locked(struct session *session, struct simulator_ta *ta,
			      TEEC_Operation *operation)
{
	TEE_Result result = TEE_SUCCESS;

	session->ta = simulator_current = ta;
	ta->sessions++;
	if (!ta->running)
		result = start_instance(ta);
	if (!result)
		result = enter(session, NULL, operation);
	if (result)
		release(session);
	return result;
}

TEEC_Result TEEC_OpenSession(TEEC_Context *context, TEEC_Session *session,
			     const TEEC_UUID *destination,
			     uint32_t connectionMethod,
			     const void *connectionData,
			     TEEC_Operation *operation, uint32_t *returnOrigin)
{
	struct simulator_ta *ta = tas;
	TEE_Identity client = {.login = connectionMethod};
	TEE_Result result = TEEC_ERROR_OUT_OF_MEMORY;
	uint32_t id = 0;

	while (ta && memcmp(&ta->uuid, destination, sizeof(ta->uuid)) != 0)
		ta = ta->next;
	if (returnOrigin)
		*returnOrigin = ta ? TEEC_ORIGIN_TRUSTED_APP : TEEC_ORIGIN_TEE;
	if (!ta)
		return TEEC_ERROR_ITEM_NOT_FOUND;
	if (connectionMethod == TEEC_LOGIN_USER)
		client.uuid = name_client("uid", user);
	if (connectionMethod == TEEC_LOGIN_GROUP)
		client.uuid =
			name_client("gid", *(const uint32_t *)connectionData);

	pthread_mutex_lock(&secure_world);
	while (id < MAX_SESSIONS && sessions[id].ta)
		id++;
	if (id < MAX_SESSIONS) {
		sessions[id] = (struct session){.client = client};
		result = open_locked(&sessions[id], ta, operation);
	}
	pthread_mutex_unlock(&secure_world);
	*session = (TEEC_Session){.imp = {context, id}};
	return result;
}

void TEEC_CloseSession(TEEC_Session *session)
{
	struct session *open = &sessions[session->imp.session_id];

	pthread_mutex_lock(&secure_world);
	simulator_current = open->ta;
	simulator_client = open->client;
	open->ta->close(open->state);
	release(open);
	pthread_mutex_unlock(&secure_world);
}

TEEC_Result TEEC_InvokeCommand(TEEC_Session *session, uint32_t commandID,
			       TEEC_Operation *operation,
			       uint32_t *returnOrigin)
{
	TEE_Result result = TEE_SUCCESS;

	pthread_mutex_lock(&secure_world);
	result = enter(&sessions[session->imp.session_id], &commandID,
		       operation);
	pthread_mutex_unlock(&secure_world);
	if (returnOrigin)
		*returnOrigin = TEEC_ORIGIN_TRUSTED_APP;
	return result;
}

TEEC_Result TEEC_InitializeContext(const char *name __unused,
				   TEEC_Context *context)
{
	*context = (TEEC_Context){0};
	return TEEC_SUCCESS;
}

void TEEC_FinalizeContext(TEEC_Context *context __unused)
{
}

TEEC_Result TEEC_RegisterSharedMemory(TEEC_Context *context __unused,
				      TEEC_SharedMemory *sharedMem)
{
	sharedMem->imp.shadow_buffer = NULL;
	return TEEC_SUCCESS;
}

TEEC_Result TEEC_AllocateSharedMemory(TEEC_Context *context __unused,
				      TEEC_SharedMemory *sharedMem)
{
	if (posix_memalign(&sharedMem->buffer, 4096, sharedMem->size))
		return TEEC_ERROR_OUT_OF_MEMORY;
	sharedMem->imp.shadow_buffer =
		memset(sharedMem->buffer, 0, sharedMem->size);
	return TEEC_SUCCESS;
}

void TEEC_ReleaseSharedMemory(TEEC_SharedMemory *sharedMemory)
{
	free(sharedMemory->imp.shadow_buffer);
	sharedMemory->imp.shadow_buffer = NULL;
}
