#include "handshake.h"

#include "methods.h"

#define ALL_OPTIONS (EDHOC_FRAMING_00 | EDHOC_MESSAGE_4)

/* The labels of PRK_out and PRK_exporter. */
enum {
	OUT = 7,
	EXPORTER = 10,
	IKR_OUT = 10,
	IKR_EXPORTER = 13,
};

static void enter(exchange *x, handshake *state, const identity *own)
{
	x->state = state;
	x->static_key = &own->key;
	x->suite = select_suite(state->suite, &x->status);
	x->own.encoded = own->credential;
	decode_party(&x->status, &x->own);
}

static void begin(exchange *x, uint32_t options, const uint8_t *connection,
		  size_t connection_size)
{
	require(&x->status, options <= ALL_OPTIONS, EDHOC_BAD_ARGUMENT);
	x->state->options = (uint8_t)options;
	x->state->own_connection = as_identifier(
		(reader){connection, 0, connection_size, &x->status});
	bind_party(x, x->state->own_fingerprint, &x->own);
}

static void set_method(exchange *x, int64_t method)
{
	const bool suits = x->own.key_type == EDHOC_P256
				   ? method == EDHOC_CLASSICAL
				   : method == EDHOC_KEM || method == EDHOC_IKR;

	require(&x->status, suits, EDHOC_WRONG_METHOD);
	x->state->method = (uint8_t)method;
}

static void set_suite(exchange *x, int64_t suite)
{
	require(&x->status, supports(x->own.key_type, suite),
		EDHOC_WRONG_SUITE);
	x->state->suite = (int8_t)suite;
	x->suite = select_suite(suite, &x->status);
}

static void take_suites(exchange *x, reader *in)
{
	uint32_t count = 1;

	if (next_type(in) == CBOR_ARRAY) {
		count = take_head(in, CBOR_ARRAY);
		require(&x->status, count > 1, EDHOC_MALFORMED);
	}
	/* To pass over one that the Initiator prefers would be a downgrade. */
	for (; count > 1 && !x->status; count--)
		require(&x->status, !supports(x->own.key_type, take_int(in)),
			EDHOC_WRONG_SUITE);
	set_suite(x, take_int(in));
}

/* Gives the reply, or wipes the handshake. */
static int leave(exchange *x, uint8_t *reply, size_t *reply_size)
{
	const size_t size = at_most(x->reply.size, EDHOC_MESSAGE_MAX);

	require(&x->status, size == x->reply.size, EDHOC_TOO_LONG);
	if (x->status) {
		*x->state = (handshake){.stage = STAGE_FAILED};
		return x->status;
	}
	for (size_t i = 0; i < size; i++)
		reply[i] = x->reply.bytes[i];
	*reply_size = size;
	return 0;
}

int initiate(handshake *state, uint8_t *reply, size_t *reply_size,
	     const identity *own, uint32_t method, const int8_t *suites,
	     size_t suite_count, uint32_t options, const uint8_t *connection,
	     size_t connection_size, const uint8_t *peer_kid,
	     size_t peer_kid_size)
{
	exchange x = {0};
	int8_t selected = 0;

	enter(&x, state, own);
	begin(&x, options, connection, connection_size);
	state->peer_kid =
		as_identifier((reader){peer_kid, 0, peer_kid_size, &x.status});
	set_method(&x, method);
	put_head(&x.reply, CBOR_UNSIGNED, method);
	if (suite_count > 1)
		put_head(&x.reply, CBOR_ARRAY, (uint32_t)suite_count);
	for (size_t i = 0; i < suite_count; i++) {
		selected = suites[i];
		put_int(&x.reply, selected);
	}
	set_suite(&x, selected);

	if (method == EDHOC_CLASSICAL)
		classical_initiate(&x);
	else if (method == EDHOC_KEM)
		kem_initiate(&x);
	else
		ikr_initiate(&x);
	return leave(&x, reply, reply_size);
}

int respond(handshake *state, uint8_t *reply, size_t *reply_size,
	    const identity *own, uint32_t options, const uint8_t *connection,
	    size_t connection_size, const uint8_t *message, size_t size)
{
	exchange x = {0};
	reader in = {message, 0, size, &x.status};

	enter(&x, state, own);
	begin(&x, options, connection, connection_size);
	set_method(&x, take_int(&in));
	take_suites(&x, &in);

	if (state->method == EDHOC_CLASSICAL)
		classical_respond(&x, &in);
	else if (state->method == EDHOC_KEM)
		kem_respond(&x, &in);
	else
		ikr_respond(&x, &in);
	return leave(&x, reply, reply_size);
}

int advance(handshake *state, uint8_t *reply, size_t *reply_size,
	    progress *next, const identity *own, const uint8_t *message,
	    size_t size)
{
	exchange x = {0};
	reader in = {message, 0, size, &x.status};

	enter(&x, state, own);
	require(&x.status,
		state->stage != STAGE_FAILED && state->stage != STAGE_COMPLETE,
		EDHOC_OUT_OF_ORDER);
	require(&x.status, is_bound(&x, state->own_fingerprint, &x.own),
		EDHOC_WRONG_IDENTITY);
	/* An error message starts with its code, any other with bytes. */
	require(&x.status, next_type(&in) > CBOR_NEGATIVE, EDHOC_PEER_REFUSED);

	if (state->method == EDHOC_CLASSICAL)
		classical_advance(&x, &in);
	else if (state->method == EDHOC_KEM)
		kem_advance(&x, &in);
	else
		ikr_advance(&x, &in);
	/* In every method, it has now served its purpose. */
	state->ephemeral = (private_key){0};

	next->complete = !x.status && state->stage == STAGE_COMPLETE;
	next->identified = state->identified;
	next->connection = state->peer_connection;
	return leave(&x, reply, reply_size);
}

int finish(keys *agreed, outcome *result, handshake *state)
{
	const bool is_ikr = state->method == EDHOC_IKR;
	exchange x = {.state = state};
	const cipher_suite suite = select_suite(state->suite, &x.status);

	if (state->stage != STAGE_COMPLETE)
		return EDHOC_OUT_OF_ORDER;
	/* The host may have waited, and the peer been unpinned since. */
	x.own.key_type =
		state->method == EDHOC_CLASSICAL ? EDHOC_P256 : EDHOC_MLKEM512;
	recall_peer(&x);
	agreed->suite = state->suite;
	agreed->exporter_label = is_ikr ? IKR_EXPORTER : EXPORTER;
	derive(&suite, agreed->prk_out.bytes, suite.hash_size, &state->prk,
	       is_ikr ? IKR_OUT : OUT, state->transcript.bytes,
	       suite.hash_size);
	*result = (outcome){
		.method = state->method,
		.suite = state->suite,
		.peer_kid = state->peer_kid,
		.sender_id = state->peer_connection,
		.recipient_id = state->own_connection,
	};
	return x.status;
}
