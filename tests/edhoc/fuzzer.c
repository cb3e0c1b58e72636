/*
 * A libFuzzer harness for the parsers, linked with null_crypto.c. An input's
 * first byte picks a place: one message of one handshake, or a credential. The
 * rest arrives there. $EDHOC_SEEDS names a folder for the genuine inputs.
 */
#include <assert.h>
#include <split_store.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../services/edhoc/handshake.h"
#include "../../services/edhoc/peers.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static const struct {
	uint8_t method;
	int8_t suite;
	uint8_t options;
} variants[] = {
	{EDHOC_CLASSICAL, EDHOC_P256_SHA256, EDHOC_MESSAGE_4},
	{EDHOC_KEM, EDHOC_MLKEM512_SHA256, 0},
	{EDHOC_KEM, EDHOC_MLKEM512_SHAKE256, EDHOC_FRAMING_00},
	{EDHOC_IKR, EDHOC_MLKEM512_SHA256, EDHOC_MESSAGE_4},
};

static struct place {
	const identity *own; /* null for a credential */
	uint32_t options;
	handshake state; /* zero for message_1 */
	unsigned long accepted;
} places[24];
static size_t place_count;

/* By key type, the Initiator's and the Responder's. All four are pinned. */
static identity identities[2][2];

int split_find_peer(claims *object, const uint8_t *name, size_t size)
{
	if (size != 2 || name[1] > 1)
		return SPLIT_STORE_NOT_FOUND;
	*object = identities[name[0] == EDHOC_MLKEM512][name[1]].credential;
	return 0;
}

int split_keep_peer(const claims *object, const uint8_t *name, size_t size)
{
	assert(object->size && name[0] && size > 1 && size <= SPLIT_NAME_MAX);
	return 0;
}

static int deliver(const struct place *at, handshake *state, uint8_t *reply,
		   size_t *reply_size, const uint8_t *message, size_t size)
{
	progress next = {0};

	*state = at->state;
	if (!at->own)
		return size > EDHOC_CREDENTIAL_MAX || pin(message, size);
	if (!state->stage)
		return respond(state, reply, reply_size, at->own, at->options,
			       (const uint8_t *)"r", 1, message, size);
	return advance(state, reply, reply_size, &next, at->own, message, size);
}

static const struct place *add_place(struct place place, const uint8_t *genuine,
				     size_t size)
{
	const char *folder = getenv("EDHOC_SEEDS");
	char path[4096];

	assert(place_count < COUNT(places));
	if (folder) {
		FILE *file = NULL;

		(void)snprintf(path, sizeof(path), "%s/%zu", folder,
			       place_count);
		file = fopen(path, "wb");
		if (!file || fputc((int)place_count, file) < 0 ||
		    fwrite(genuine, 1, size, file) != size || fclose(file))
			abort();
	}
	places[place_count] = place;
	return &places[place_count++];
}

static void record_handshake(uint8_t method, int8_t suite, uint8_t options)
{
	const identity *own = identities[method != EDHOC_CLASSICAL];
	uint8_t message[EDHOC_MESSAGE_MAX];
	uint8_t reply[EDHOC_MESSAGE_MAX];
	handshake states[2] = {0};
	size_t size = 0;

	if (initiate(states, reply, &size, own, method, &suite, 1, options,
		     (const uint8_t *)"\5", 1, (const uint8_t *)"\1", 1))
		abort();
	for (size_t to = 1; size; to ^= 1) {
		const struct place at = {&own[to], options, states[to], 0};

		memcpy(message, reply, size);
		if (deliver(add_place(at, message, size), &states[to], reply,
			    &size, message, size))
			abort();
	}
}

static void report(void)
{
	for (size_t i = 0; i < place_count; i++)
		printf("place %zu accepted %lu\n", i, places[i].accepted);
}

static void set_up(void)
{
	for (uint8_t i = 0; i < 4; i++) {
		identity *own = &identities[i / 2][i % 2];
		const uint8_t kid = i % 2;

		if (generate_identity(own, i / 2 ? EDHOC_MLKEM512 : EDHOC_P256,
				      &kid, 1, (const uint8_t *)"name", 4))
			abort();
		if (kid)
			add_place((struct place){0}, own->credential.bytes,
				  own->credential.size);
	}
	for (size_t i = 0; i < COUNT(variants); i++)
		record_handshake(variants[i].method, variants[i].suite,
				 variants[i].options);
	if (atexit(report))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const handshake wiped;
	uint8_t reply[EDHOC_MESSAGE_MAX];
	size_t reply_size = 0;
	handshake state;
	struct place *at = NULL;

	if (!place_count)
		set_up();
	if (!size || size - 1 > EDHOC_MESSAGE_MAX)
		return -1;
	at = &places[data[0] % place_count];
	if (deliver(at, &state, reply, &reply_size, data + 1, size - 1)) {
		assert(!reply_size && !memcmp(&state, &wiped, sizeof(state)));
	} else {
		assert(!at->own || state.stage > at->state.stage);
		at->accepted++;
	}
	return 0;
}
