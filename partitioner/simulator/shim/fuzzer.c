/*
 * A libFuzzer harness that reads its input as a sequence of calls from several
 * sessions. fuzz_model.h, which is generated, describes the service's commands.
 * Besides the sanitizers' checks, it checks what every generated TA promises.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tee_client_api.h>

#include "simulator.h"

#define SESSIONS 3
#define MAX_CALLS 48
#define MAX_BATCH 4
#define MAKER_DEPTH 3
#define REMEMBERED 16
#define WORD 8
#define OUTCOME_OFFSET 8
#define ANY_KIND 0

struct field {
	enum {
		END,
		INTEGER,
		BYTES,
		HANDLE
	} form;
	size_t offset;
	size_t size;
	unsigned int kind;
	bool on_failure;
};

struct command {
	const char *name;
	uint32_t id;
	size_t size;
	unsigned int batch;
	bool has_status;
	bool continues; /* the next command is the next part of this entry */
	const struct field *inputs;
	const struct field *outputs;
};

/* Bytes of a request: constant ones, or else those of an earlier step's reply.
 */
struct patch {
	size_t offset;
	size_t size;
	const char *bytes;
	size_t step;
	size_t from;
};

struct step {
	uint32_t id;
	const struct patch *patches;
};

struct example {
	size_t who;
	size_t count;
	const struct step *steps;
};

#include "fuzz_model.h"

#define COMMANDS (sizeof(commands) / sizeof(*commands))

static struct {
	const uint8_t *next;
	size_t left;
	TEEC_Context context;
	struct client {
		TEEC_Session session;
		bool open;
		struct {
			uint64_t word;
			unsigned int kind;
		} handles[(MAX_CALLS * MAX_BATCH + MOST_STEPS) *
			  MOST_NEW_HANDLES];
		size_t handle_count;
	} clients[SESSIONS];
	/* Earlier outputs, which make the inputs that pass a service's checks
	 */
	struct {
		uint8_t *bytes;
		size_t size;
	} seen[REMEMBERED];
	size_t seen_count;
	size_t calls;
} run;

static unsigned long successes[COMMANDS];

static uint64_t take(size_t size)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size && run.left; i++, run.left--)
		value |= (uint64_t)*run.next++ << (8 * i);
	return value;
}

static uint8_t *zeros(size_t size)
{
	uint8_t *bytes = calloc(1, size);

	if (!bytes)
		simulator_die("memory");
	return bytes;
}

static uint64_t word_at(const uint8_t *bytes)
{
	uint64_t word = 0;

	memcpy(&word, bytes, WORD);
	return word;
}

static void expect(bool holds, const struct command *command, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "fuzzer: `%s` %s\n", command->name, what);
	abort();
}

static void close_client(struct client *client)
{
	if (client->open)
		TEEC_CloseSession(&client->session);
	client->open = false;
	client->handle_count = 0;
}

static void open_client(struct client *client, size_t who)
{
	const TEEC_UUID uuid = SERVICE_UUID;
	const uint32_t *identity =
		identities[who % (sizeof(identities) / sizeof(*identities))];

	close_client(client);
	simulator_set_user(identity[1]);
	client->open = !TEEC_OpenSession(&run.context, &client->session, &uuid,
					 identity[0], &identity[1], NULL, NULL);
}

static bool suits(const struct client *client, size_t index, unsigned int kind)
{
	return kind == ANY_KIND || client->handles[index].kind == kind;
}

static bool owns(const struct client *client, uint64_t word, unsigned int kind)
{
	for (size_t i = 0; i < client->handle_count; i++)
		if (client->handles[i].word == word && suits(client, i, kind))
			return true;
	return false;
}

/* Mostly the session's latest of that kind; else older, another's, or forged.
 */
static uint64_t pick_handle(const struct client *client, unsigned int kind)
{
	uint64_t choice = take(1);
	uint64_t word = 0;
	uint64_t older = choice % 4;

	if (choice >= 0xe0) {
		client = &run.clients[choice % SESSIONS];
		kind = choice & 8 ? ANY_KIND : kind;
	}
	for (size_t i = client->handle_count; i--;) {
		if (!suits(client, i, kind))
			continue;
		word = client->handles[i].word;
		if (!older--)
			break;
	}
	return choice >= 0xf8 ? word ^ (uint64_t)1 << (take(1) % 64) : word;
}

static uint64_t pick_integer(void)
{
	uint64_t choice = take(1);

	if (choice < 0x80)
		return choice % 2 ? 1 + (choice / 2 % 2) : 0;
	if (choice < 0xb0)
		return choice - 0x80;
	if (choice < 0xe0)
		return limits[take(1) % (sizeof(limits) / sizeof(*limits))] +
		       (choice % 3) - 1;
	return take((size_t)1 << (choice % 4));
}

static void pick_bytes(uint8_t *bytes, size_t size)
{
	uint64_t choice = take(1);
	uint64_t older = choice & 3;

	memset(bytes, choice & 4 ? (int)take(1) : 0, size);
	for (size_t i = run.seen_count; choice & 8 && i--;) {
		if (run.seen[i].size != size && !(choice & 16))
			continue;
		memcpy(bytes, run.seen[i].bytes,
		       size < run.seen[i].size ? size : run.seen[i].size);
		if (!older--)
			break;
	}
	if (choice & 32) {
		size_t count = take(1);
		size_t at = choice & 64 ? take(3) % size : 0;

		while (count-- && at < size)
			bytes[at++] = take(1);
	}
}

static void fill(uint8_t *block, const struct command *command,
		 const struct client *client)
{
	for (const struct field *in = command->inputs; in->form; in++) {
		uint64_t word = 0;

		if (in->form == BYTES) {
			pick_bytes(block + in->offset, in->size);
			continue;
		}
		word = in->form == HANDLE ? pick_handle(client, in->kind)
					  : pick_integer();
		memcpy(block + in->offset, &word, in->size);
	}
}

static void remember(struct client *client, const struct field *out,
		     const uint8_t *bytes)
{
	if (out->form == HANDLE) {
		size_t count = client->handle_count++;

		client->handles[count].word = word_at(bytes);
		client->handles[count].kind = out->kind;
	} else if (out->form == BYTES && run.seen_count < REMEMBERED) {
		uint8_t *copy = zeros(out->size);

		run.seen[run.seen_count].size = out->size;
		run.seen[run.seen_count++].bytes =
			memcpy(copy, bytes, out->size);
	}
}

/* Checks one block of a call. `sent` becomes what the block should now hold. */
static void check(struct client *client, const struct command *command,
		  bool ran, uint8_t *sent, const uint8_t *reply)
{
	bool succeeded = ran && !(command->has_status && word_at(reply));

	for (const struct field *in = command->inputs; ran && in->form; in++)
		expect(in->form != HANDLE ||
			       owns(client, word_at(sent + in->offset),
				    in->kind),
		       command, "took a handle that is not this session's");
	if (ran && command->has_status)
		memcpy(sent, reply, WORD);
	for (const struct field *out = command->outputs; out->form; out++) {
		if (!succeeded && !(ran && out->on_failure))
			continue;
		memcpy(sent + out->offset, reply + out->offset, out->size);
		remember(client, out, reply + out->offset);
	}
	expect(!memcmp(sent, reply, command->size), command,
	       "wrote outside the outputs that it may write");
	successes[command - commands] += succeeded;
}

static TEEC_Result invoke(struct client *client, uint32_t id, uint32_t types,
			  void *block, size_t size)
{
	TEEC_Operation operation = {.paramTypes = types};

	for (int i = 0; i < 4; i++)
		operation.params[i].tmpref =
			(TEEC_TempMemoryReference){block, size};
	return TEEC_InvokeCommand(&client->session, id, &operation, NULL);
}

static void call_badly(struct client *client, const struct command *command,
		       uint8_t *block)
{
	uint32_t types = TEEC_MEMREF_TEMP_INOUT;
	size_t size = command->size;

	switch (take(1) % 3) {
	case 0:
		types ^= (take(2) & 0x7777) ?: 1;
		break;
	case 1:
		size = take(1) & 1 ? size + 1 : size - 1 - (take(2) % size);
		break;
	default:
		block = NULL;
	}
	expect(invoke(client, command->id, types, block, size), command,
	       "took parameters of the wrong shape");
}

static void call(struct client *client, const struct command *command,
		 uint64_t manner)
{
	bool batch = command->batch && manner & 0x20;
	size_t count = batch ? 1 + (take(1) % command->batch % MAX_BATCH) : 1;
	size_t size = count * command->size;
	uint8_t *sent = zeros(size + 1);
	uint8_t *buffer = zeros(size + 1);
	uint8_t *reply = NULL;
	TEEC_Result result = TEEC_SUCCESS;

	for (size_t i = 0; i < count; i++)
		fill(sent + (i * command->size), command, client);
	if ((manner & 0xd0) == 0xd0)
		call_badly(client, command, sent);
	reply = memcpy(buffer + (manner & 8 ? 1 : 0), sent, size);
	result = invoke(client, command->id + batch, TEEC_MEMREF_TEMP_INOUT,
			reply, size);
	for (size_t at = 0; at < size; at += command->size) {
		uint64_t outcome = result;

		if (batch && !result) {
			outcome = word_at(reply + at + OUTCOME_OFFSET);
			memcpy(sent + at + OUTCOME_OFFSET, &outcome, WORD);
		}
		check(client, command, !outcome, sent + at, reply + at);
	}
	free(sent);
	free(buffer);
}

static bool holds_kind(const struct client *client, unsigned int kind)
{
	for (size_t i = 0; i < client->handle_count; i++)
		if (suits(client, i, kind))
			return true;
	return false;
}

/* The first part of an entry that makes this kind, or NULL. */
static const struct command *pick_maker(unsigned int kind)
{
	size_t start = take(1);

	for (size_t i = 0; i < COMMANDS; i++) {
		const struct command *maker = &commands[(start + i) % COMMANDS];
		const struct field *out = maker->outputs;

		while (out->form && (out->form != HANDLE || out->kind != kind))
			out++;
		if (!out->form)
			continue;
		while (maker > commands && maker[-1].continues)
			maker--;
		return maker;
	}
	return NULL;
}

/* Tries to make the handles that it lacks, and then runs a command's parts. */
static void perform(struct client *client, const struct command *command,
		    uint64_t manner, int depth)
{
	for (const struct field *in = command->inputs; in->form; in++) {
		const struct command *maker = NULL;

		if (in->form == HANDLE && depth &&
		    !holds_kind(client, in->kind))
			maker = pick_maker(in->kind);
		if (maker)
			perform(client, maker, 0, depth - 1);
	}
	while (run.calls++ < MAX_CALLS) {
		call(client, command, manner);
		if (!command++->continues || take(1) >= 0xe0)
			break;
	}
}

/* Returns the reply, which the caller frees. The input may change some bytes.
 */
static uint8_t *play_step(struct client *client, const struct step *step,
			  uint8_t *const *replies, size_t changes)
{
	const struct command *command = commands;
	uint8_t *sent = NULL;
	uint8_t *reply = NULL;

	while (command->id != step->id)
		command++;
	sent = zeros(command->size);
	for (const struct patch *each = step->patches; each->size; each++)
		memcpy(sent + each->offset,
		       each->bytes ? (const uint8_t *)each->bytes
				   : replies[each->step] + each->from,
		       each->size);
	for (const struct field *in = command->inputs; in->form; in++)
		for (size_t i = changes ? take(1) % (changes + 1) : 0; i; i--)
			sent[in->offset + take(2) % in->size] ^= take(1);
	reply = memcpy(zeros(command->size), sent, command->size);
	check(client, command,
	      !invoke(client, command->id, TEEC_MEMREF_TEMP_INOUT, reply,
		      command->size),
	      sent, reply);
	free(sent);
	return reply;
}

/* Plays the first steps of an example, and perhaps spoils the last of those. */
static void play(const struct example *example)
{
	const size_t count = example->count - take(1) % example->count;
	const size_t changes = take(1) % 4;
	struct client *client = &run.clients[0];
	uint8_t *replies[MOST_STEPS] = {0};

	open_client(client, example->who);
	for (size_t i = 0; client->open && i < count; i++)
		replies[i] = play_step(client, &example->steps[i], replies,
				       i + 1 == count ? changes : 0);
	for (size_t i = 0; i < MOST_STEPS; i++)
		free(replies[i]);
}

static void print_successes(void)
{
	for (size_t i = 0; i < COMMANDS; i++)
		fprintf(stderr, "fuzzer: %s succeeded %lu times\n",
			commands[i].name, successes[i]);
}

int LLVMFuzzerInitialize(int *argc __unused, char ***argv __unused)
{
	return atexit(print_successes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	memset(&run, 0, sizeof(run));
	run.next = data;
	run.left = size;
	simulator_wipe_storage();
	simulator_fix_randomness();
	if (size && data[0] >= FIRST_EXAMPLE &&
	    data[0] < FIRST_EXAMPLE + EXAMPLES)
		play(&examples[take(1) - FIRST_EXAMPLE]);
	while (run.left && run.calls < MAX_CALLS) {
		const struct command *command = &commands[take(1) % COMMANDS];
		uint64_t manner = take(1);
		struct client *client =
			&run.clients[manner % 8 < 6 ? 0 : manner % 8 - 5];

		if (!client->open || manner >= 0xfc || manner == 0xf8)
			open_client(client, take(1));
		if (client->open)
			perform(client, command, manner, MAKER_DEPTH);
	}
	for (size_t i = 0; i < SESSIONS; i++)
		close_client(&run.clients[i]);
	simulator_end_instances();
	while (run.seen_count)
		free(run.seen[--run.seen_count].bytes);
	return 0;
}
