/* The server: EDHOC's Responder, which carries the TA's messages. */
#include <stdio.h>

#include "commands.h"
#include "formats.h"
#include "framing.h"
#include "handshakes.h"
#include "resource.h"
#include "service.h"

#define LINES_A_SECOND 10

static struct identity given[2];
/* Both point at the same one if there is only one. */
static const struct identity *classical;
static const struct identity *lattice;

/* A flood of bad messages must not become a flood of lines. */
static void log_failure(const struct seat *client, const char *what,
			const char *why)
{
	static uint64_t second;
	static unsigned lines;
	char address[ADDRESS_TEXT_MAX];

	if (now_ms() / 1000 != second) {
		second = now_ms() / 1000;
		lines = 0;
	}
	describe_address(address, client->transport, &client->address);
	if (++lines <= LINES_A_SECOND)
		fprintf(stderr, "%s: %s: %s\n", address, what, why);
	else if (lines == LINES_A_SECOND + 1)
		fputs("further failures in this second are not shown\n",
		      stderr);
}

static void refuse(struct body *response, int status, int number,
		   const struct identity *own, const struct seat *client)
{
	bool theirs = status > 0 && status <= EDHOC_PEER_REFUSED;
	char what[32] = "refused a message";

	if (number)
		snprintf(what, sizeof(what), "refused message_%d", number);
	log_failure(client, what, explain(status));
	response->code = theirs ? COAP_RESPONSE_CODE_BAD_REQUEST
				: COAP_RESPONSE_CODE_INTERNAL_ERROR;
	check(edhoc_refusal(NULL, response->data, &response->size, status,
			    own->kind));
}

/* Unfinished handshakes end with a TA that dies. The server goes on. */
static int recover(const struct seat *client)
{
	int status = 0;

	if (!is_disconnected())
		return 0;
	forget_handshakes();
	status = reconnect(given, options.words, options.word_count);
	log_failure(client, "the TA died",
		    status ? explain(status) : "a new session is open");
	return status;
}

static int respond(struct handshake *begun, struct body *response,
		   struct bytes message)
{
	if (message.size > EDHOC_MESSAGE_MAX)
		return EDHOC_TOO_LONG;
	begun->connection = unused_connection();
	return status_of(edhoc_respond(
		session(), &begun->handle, response->data, &response->size,
		begun->own->handle, options.flags, begun->connection.bytes,
		begun->connection.size, message.data, message.size));
}

static void begin(struct body *response, struct bytes message,
		  const struct seat *client)
{
	bool is_classical = message.size && message.data[0] == EDHOC_CLASSICAL;
	struct handshake begun = {.own = is_classical ? classical : lattice,
				  .awaited = 3};
	int status = recover(client);

	if (!status)
		status = respond(&begun, response, message);
	/* This call may have been the first to meet the dead TA. */
	if (status && is_disconnected() && !recover(client))
		status = respond(&begun, response, message);
	if (status == EDHOC_SAME_CONNECTION_ID)
		status = respond(&begun, response, message);
	if (status)
		refuse(response, status, 1, begun.own, client);
	else
		keep_handshake(begun, client);
}

static int complete(const struct handshake *handshake,
		    const struct seat *client)
{
	char address[ADDRESS_TEXT_MAX];
	edhoc_outcome outcome;
	int status = 0;

	describe_address(address, client->transport, &client->address);
	status = write_context(&outcome, handshake->handle, address);
	if (!status)
		remember_context(handshake->own->kind, &outcome);
	return status;
}

/* Returns whether the handshake is now complete. */
static bool advance(struct handshake *handshake, struct body *response,
		    struct bytes message, const struct seat *client)
{
	edhoc_progress progress = {0};
	int status = EDHOC_TOO_LONG;

	if (message.size <= EDHOC_MESSAGE_MAX)
		status = status_of(edhoc_advance(
			session(), handshake->handle, response->data,
			&response->size, &progress, handshake->own->handle,
			message.data, message.size));
	if (!status && progress.complete)
		status = complete(handshake, client);
	if (status)
		refuse(response, status, handshake->awaited, handshake->own,
		       client);
	handshake->awaited += 2;
	if (status || progress.complete)
		drop_handshake(handshake);
	return !status && progress.complete;
}

static bool handle(struct body *response, struct bytes request,
		   const struct seat *client)
{
	struct handshake *handshake = NULL;
	edhoc_identifier connection;
	char text[REFUSAL_TEXT_MAX];

	response->code = COAP_RESPONSE_CODE_CHANGED;
	response->size = 0;
	if (request.size && request.data[0] == MESSAGE_1_PREFIX) {
		begin(response,
		      (struct bytes){request.data + 1, request.size - 1},
		      client);
	} else if (!take_connection(&connection, &request)) {
		refuse(response, EDHOC_MALFORMED, 0, lattice, client);
	} else {
		handshake = find_handshake(&connection, client);
		if (handshake && !is_refusal(request))
			return advance(handshake, response, request, client);
		if (handshake) {
			log_failure(client, "the client refused",
				    describe_refusal(text, request));
			drop_handshake(handshake);
		} else if (!is_refusal(request)) {
			refuse(response, EDHOC_OUT_OF_ORDER, 0, lattice,
			       client);
		}
	}
	return false;
}

void run_serve(void)
{
	static const struct resource resource = {handle, drop_handshakes_of};

	classical = lattice = &given[0];
	given[0] = load_identity(options.words[0]);
	if (options.word_count > 1) {
		given[1] = load_identity(options.words[1]);
		if (given[0].kind == given[1].kind)
			fail(BAD_INPUT,
			     "serve takes one identity of each kind, and both "
			     "of these are %s",
			     name_of(kinds, (int)given[0].kind));
		*(given[1].kind == EDHOC_P256 ? &classical : &lattice) =
			&given[1];
	}
	serve(&resource);
}
