/* The client: EDHOC's Initiator, which carries the TA's messages. */
#include "commands.h"
#include "formats.h"
#include "framing.h"
#include "requests.h"
#include "service.h"

static struct identity own;
static edhoc_handshake_handle handshake;
static edhoc_progress progress;
static struct body response;
static struct {
	int number;
	size_t size;
	uint8_t data[EDHOC_MESSAGE_MAX];
} next = {.number = 1};

static void start(void)
{
	bool classical = own.kind == EDHOC_P256;
	int method = classical ? EDHOC_CLASSICAL : EDHOC_KEM;
	int8_t suite = classical ? EDHOC_P256_SHA256 : EDHOC_MLKEM512_SHA256;
	edhoc_error error = EDHOC_OK;

	method = options.method ? options.method : method;
	suite = options.suite ? options.suite : suite;
	error = edhoc_initiate(
		session(), &handshake, next.data, &next.size, own.handle,
		method, &suite, 1, options.flags, options.connection.bytes,
		options.connection.size, options.peer.bytes, options.peer.size);
	if (status_of(error) == EDHOC_WRONG_METHOD)
		fail(BAD_INPUT, "the %s identity `%s` cannot use --method %s",
		     name_of(kinds, (int)own.kind), options.words[0],
		     name_of(methods, method));
	if (status_of(error) == EDHOC_WRONG_SUITE)
		fail(BAD_INPUT, "the %s identity `%s` cannot use --suite %d",
		     name_of(kinds, (int)own.kind), options.words[0], suite);
	check(error);
}

static const char *send_next(void)
{
	static struct body request;

	frame(&request, next.number > 1 ? &progress.connection : NULL,
	      (struct bytes){next.data, next.size});
	return post(&response, &request);
}

static void deliver(void)
{
	const char *failure = send_next();
	struct bytes payload = {response.data, response.size};
	char text[REFUSAL_TEXT_MAX];

	if (failure)
		fail(FAILED, "%s: %s", options.words[1], failure);
	/* CoAP's own diagnostics are text, which could pass for CBOR. */
	if (is_refusal(payload) && payload.data[0] < ' ')
		fail(FAILED, "the server refused message_%d: %s", next.number,
		     describe_refusal(text, payload));
	if (COAP_RESPONSE_CLASS(response.code) != 2)
		fail(FAILED,
		     "the server answered message_%d with CoAP's %d.%02d",
		     next.number, COAP_RESPONSE_CLASS(response.code),
		     response.code & 31);
}

/* Lets the server free its state, if we know its name for the handshake. */
static void refuse(int status)
{
	if (progress.identified &&
	    !edhoc_refusal(NULL, next.data, &next.size, status, own.kind) &&
	    next.size) {
		options.timeout = options.ack_timeout;
		send_next();
	}
}

static void take_response(void)
{
	int number = next.number + 1;
	int status = EDHOC_TOO_LONG;

	if (!response.size)
		fail(FAILED, "the server sent no message_%d%s", number,
		     number == 4 && options.flags & EDHOC_MESSAGE_4
			     ? ": it may lack --message-4"
			     : "");
	if (response.size <= EDHOC_MESSAGE_MAX)
		status = status_of(edhoc_advance(
			session(), handshake, next.data, &next.size, &progress,
			own.handle, response.data, response.size));
	next.number = number + 1;
	if (status) {
		refuse(status);
		fail(FAILED, "refused message_%d: %s", number, explain(status));
	}
}

void run_connect(void)
{
	char address[ADDRESS_TEXT_MAX];
	edhoc_outcome outcome;
	int status = 0;

	if (options.method == EDHOC_IKR && !options.peer.size)
		fail(BAD_INPUT, "--method ikr needs --peer, the server's kid");
	choose_server(address, options.words[1]);
	own = load_identity(options.words[0]);
	open_output(options.out, true);
	start();
	while (!progress.complete) {
		deliver();
		take_response();
	}
	if (next.size) {
		deliver();
		if (response.size)
			fail(FAILED, "the server sent one message too many: it "
				     "may have --message-4");
	}
	status = write_context(&outcome, handshake, address);
	if (status)
		fail(FAILED, "%s", explain(status));
}
