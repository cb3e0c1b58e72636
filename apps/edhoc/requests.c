#include "requests.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "options.h"

#define ECHO_MAX 40

static coap_proto_t transport;
static coap_address_t server;
static coap_context_t *context;
static coap_session_t *session;

/* The one request that is under way, and what came back. */
static struct {
	uint8_t token[4];
	const char *failure;
	coap_pdu_code_t code; /* zero until the response arrives */
	struct block block1;
	struct block block2;
	size_t size;
	uint8_t data[BODY_MAX];
	size_t echo_size;
	uint8_t echo[ECHO_MAX];
} step;

void choose_server(char address[ADDRESS_TEXT_MAX], const char *uri)
{
	coap_uri_t parts;
	char host[NI_MAXHOST];

	if ((strncmp(uri, "coap://", 7) != 0 &&
	     strncmp(uri, "coap+tcp://", 11) != 0) ||
	    coap_split_uri((const uint8_t *)uri, strlen(uri), &parts) < 0 ||
	    !parts.port || parts.host.length >= sizeof(host))
		fail(BAD_INPUT,
		     "`%s` is not coap://HOST[:PORT] or coap+tcp://HOST[:PORT]",
		     uri);
	if (parts.query.length ||
	    (parts.path.length &&
	     !coap_string_equal(&parts.path, coap_make_str_const(EDHOC_PATH))))
		fail(BAD_INPUT, "the path is always /" EDHOC_PATH);
	snprintf(host, sizeof(host), "%.*s", (int)parts.host.length,
		 parts.host.s);
	transport = parts.scheme == COAP_URI_SCHEME_COAP ? COAP_PROTO_UDP
							 : COAP_PROTO_TCP;
	server = resolve(host, parts.port);
	describe_address(address, transport, &server);
}

static coap_response_t on_response(coap_session_t *from, const coap_pdu_t *sent,
				   const coap_pdu_t *pdu, const coap_mid_t id)
{
	coap_bin_const_t token = coap_pdu_get_token(pdu);
	struct bytes payload = get_payload(pdu);
	struct bytes echo = get_option(pdu, ECHO_OPTION);

	(void)from, (void)sent, (void)id;
	if (step.code || token.length != sizeof(step.token) ||
	    memcmp(token.s, step.token, token.length) != 0)
		return COAP_RESPONSE_OK;
	if (payload.size > sizeof(step.data) || echo.size > sizeof(step.echo)) {
		step.failure = "the response is too long";
		return COAP_RESPONSE_OK;
	}
	step.code = coap_pdu_get_code(pdu);
	step.block1 = get_block(pdu, COAP_OPTION_BLOCK1);
	step.block2 = get_block(pdu, COAP_OPTION_BLOCK2);
	step.size = payload.size;
	memcpy(step.data, payload.data, payload.size);
	if (echo.size) {
		step.echo_size = echo.size;
		memcpy(step.echo, echo.data, echo.size);
	}
	return COAP_RESPONSE_OK;
}

static void on_failure(coap_session_t *from, const coap_pdu_t *sent,
		       const coap_nack_reason_t reason, const coap_mid_t id)
{
	(void)from, (void)id;
	if (reason == COAP_NACK_TOO_MANY_RETRIES)
		step.failure = "the server does not answer";
	else if (reason == COAP_NACK_RST && sent)
		step.failure = "the server reset the request";
	else if (reason != COAP_NACK_RST)
		step.failure = "the server cannot be reached";
}

static void disconnect(void)
{
	coap_session_release(session);
	coap_free_context(context);
	coap_cleanup();
}

static bool is_connected(void)
{
	return coap_session_get_state(session) ==
	       COAP_SESSION_STATE_ESTABLISHED;
}

static bool is_answered(void)
{
	return step.code;
}

static const char *await(bool (*done)(void))
{
	uint64_t deadline = now_ms() + options.timeout * 1000ULL;

	while (!done()) {
		uint64_t now = now_ms();

		if (step.failure)
			return step.failure;
		if (coap_session_get_state(session) == COAP_SESSION_STATE_NONE)
			return "the connection was refused or closed";
		if (now >= deadline)
			return "the server does not answer";
		coap_io_process(context, deadline - now);
	}
	return NULL;
}

static const char *connect_once(void)
{
	if (session)
		return NULL;
	context = new_context();
	coap_register_response_handler(context, on_response);
	coap_register_nack_handler(context, on_failure);
	session = coap_new_client_session(context, NULL, &server, transport);
	atexit(disconnect);
	if (!session)
		return "the server cannot be reached";
	coap_session_set_ack_timeout(
		session, (coap_fixed_point_t){options.ack_timeout, 0});
	return await(is_connected);
}

static const char *send_once(struct block block1, struct block block2,
			     struct bytes payload)
{
	coap_pdu_t *pdu =
		coap_new_pdu(COAP_MESSAGE_CON, COAP_REQUEST_CODE_POST, session);

	if (!pdu)
		return "out of memory";
	step.code = 0;
	fill_randomly(step.token, sizeof(step.token));
	coap_add_token(pdu, sizeof(step.token), step.token);
	coap_add_option(pdu, COAP_OPTION_URI_PATH, 11,
			(const uint8_t *)".well-known");
	coap_add_option(pdu, COAP_OPTION_URI_PATH, 5, (const uint8_t *)"edhoc");
	add_number(pdu, COAP_OPTION_CONTENT_FORMAT, FORMAT_CID_EDHOC);
	add_block(pdu, COAP_OPTION_BLOCK2, block2);
	add_block(pdu, COAP_OPTION_BLOCK1, block1);
	if (step.echo_size)
		coap_add_option(pdu, ECHO_OPTION, step.echo_size, step.echo);
	step.echo_size = 0;
	if (!coap_add_data(pdu, payload.size, payload.data)) {
		coap_delete_pdu(pdu);
		return "the server takes no message of this size";
	}
	if (coap_send(session, pdu) == COAP_INVALID_MID)
		return "the server cannot be reached";
	return await(is_answered);
}

/* A server may first want proof that this address is ours. */
static const char *exchange(struct block block1, struct block block2,
			    struct bytes payload)
{
	const char *failure = send_once(block1, block2, payload);

	if (!failure && step.code == COAP_RESPONSE_CODE_UNAUTHORIZED &&
	    step.echo_size)
		return send_once(block1, block2, payload);
	return failure;
}

static const char *upload(const struct body *request)
{
	size_t size = fit_block(session, options.mtu, request->size);
	/* The server may not know how small our end of the link is. */
	const struct block wanted = {.present = transport == COAP_PROTO_UDP,
				     .size = size};

	for (size_t sent = 0;;) {
		size_t left = request->size - sent;
		struct block block = {request->size > size, left > size, sent,
				      size};
		struct bytes piece = {request->data + sent,
				      block.more ? size : left};
		const char *failure = exchange(
			block, block.more ? (struct block){0} : wanted, piece);
		bool smaller = step.block1.present && step.block1.size < size;

		if (failure)
			return failure;
		if (smaller)
			size = step.block1.size;
		if (smaller &&
		    step.code == COAP_RESPONSE_CODE_REQUEST_TOO_LARGE)
			sent = 0;
		else if (!block.more || COAP_RESPONSE_CLASS(step.code) != 2)
			return NULL;
		else if (!step.block1.present)
			return "the server does not take blocks";
		else
			sent += piece.size;
	}
}

static const char *download(struct body *response)
{
	response->code = step.code;
	response->size = 0;
	for (;;) {
		struct block next = step.block2;
		const char *failure = NULL;

		if (step.code != response->code ||
		    next.offset != response->size ||
		    (next.more && (!step.size || step.size % next.size)))
			return "the blocks of the response do not fit together";
		if (step.size > sizeof(response->data) - response->size)
			return "the response is too long";
		memcpy(response->data + response->size, step.data, step.size);
		response->size += step.size;
		if (!next.more)
			return NULL;
		next.more = false;
		next.offset = response->size;
		failure = exchange((struct block){0}, next, (struct bytes){0});
		if (failure)
			return failure;
	}
}

const char *post(struct body *response, const struct body *request)
{
	const char *failure = connect_once();

	if (!failure)
		failure = upload(request);
	return failure ? failure : download(response);
}
