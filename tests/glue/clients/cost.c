/* Prints the instructions of a call: into a bare TA, then into tiny.c's. */
#include <tee_client_api.h>
#include <tiny.h>

#include "check.h"

#define ROUNDS 64
#define INSTRUCTIONS_PER_TICK 16

static uint64_t now(void)
{
	uint64_t ticks = 0;

	__asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks * INSTRUCTIONS_PER_TICK;
}

static int compare(const void *left, const void *right)
{
	return (int)(*(const uint64_t *)left - *(const uint64_t *)right);
}

static void report(const char *name, uint64_t counts[ROUNDS])
{
	uint64_t sum = 0;

	qsort(counts, ROUNDS, sizeof(counts[0]), compare);
	for (size_t i = 0; i < ROUNDS; i++)
		sum += counts[i];
	printf("%s %d %d\n", name, (int)counts[ROUNDS / 2],
	       (int)(sum / ROUNDS));
}

static void bare(void)
{
	static const TEEC_UUID uuid = {0xba5e, 0, 0, {0}};
	TEEC_SharedMemory shared = {.size = 2400,
				    .flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT};
	TEEC_Context context;
	TEEC_Session session;
	uint64_t counts[ROUNDS];

	CHECK(!TEEC_InitializeContext(NULL, &context));
	CHECK(!TEEC_OpenSession(&context, &session, &uuid, 0, NULL, NULL,
				NULL));
	CHECK(!TEEC_AllocateSharedMemory(&context, &shared));
	for (size_t i = 0; i < ROUNDS; i++) {
		TEEC_Operation operation = {
			.paramTypes = TEEC_MEMREF_PARTIAL_INOUT,
			.params[0].memref = {&shared, shared.size, 0}};
		uint64_t start = now();

		CHECK(!TEEC_InvokeCommand(&session, 0, &operation, NULL));
		counts[i] = now() - start;
	}
	report("bare", counts);
}

int main(void)
{
	static uint64_t in[148];
	static uint64_t out[136];
	tiny_session *session = NULL;
	tiny_secret_handle secret = {0};
	tiny_peer_handle peer = {0};
	tiny_key_handle key = {0};
	uint64_t making[ROUNDS];
	uint64_t agreeing[ROUNDS];

	bare();
	CHECK(!tiny_open_session(&session));
	CHECK(!tiny_make_peer(session, &peer, in));
	for (size_t i = 0; i < ROUNDS; i++) {
		uint64_t start = now();

		CHECK(!tiny_make_key(session, &key));
		making[i] = now() - start;
		start = now();
		CHECK(!tiny_agree(session, &secret, out, key, peer, in));
		agreeing[i] = now() - start;
		CHECK(!tiny_secret_close(session, secret));
		CHECK(!tiny_key_close(session, key));
	}
	report("make_key", making);
	report("agree", agreeing);
	return 0;
}
