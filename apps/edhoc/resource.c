#include "resource.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clients.h"
#include "echo.h"
#include "options.h"

/* Under half of the handshakes, so that forgers cannot look like a crowd. */
#define UNVERIFIED_MAX 24
#define TICK_MS 250

static const struct resource *served;
static volatile sig_atomic_t stopping;

/* A response that is left without a code is an empty ACK. */
static void on_post(coap_resource_t *resource, coap_session_t *session,
		    const coap_pdu_t *request, const coap_string_t *query,
		    coap_pdu_t *response)
{
	struct seat sender = seat_of(session);
	struct client *client = find_client(session);
	bool echoed = has_echo(request, &sender.address);
	struct transfer *transfer = NULL;
	enum arrival arrival = STALE;

	(void)resource, (void)query;
	if (!client && sender.transport == COAP_PROTO_TCP)
		return; /* it has just lost its place */
	if (!client && !echoed && count_unverified() >= UNVERIFIED_MAX) {
		demand_echo(response, &sender.address);
		return;
	}
	client = client ? client : admit_client(session);
	client->verified |= echoed;
	transfer = &client->transfer;
	arrival = take_block(transfer, request, session);
	if (arrival == STALE)
		return;
	if (arrival == WHOLE) {
		struct bytes whole = {transfer->request.data,
				      transfer->request.size};

		client->verified |=
			served->handle(&transfer->response, whole, &sender);
		begin_response(transfer, request, session);
	}
	if (client->verified || can_afford(transfer, request))
		put_answer(response, transfer);
	else
		demand_echo(response, &sender.address);
}

/* A connection takes its seat at once, so that silent ones are bounded too. */
static int on_event(coap_session_t *session, const coap_event_t event)
{
	if (event == COAP_EVENT_SERVER_SESSION_NEW &&
	    coap_session_get_proto(session) == COAP_PROTO_TCP)
		admit_client(session);
	return 0;
}

static void stop(int number)
{
	(void)number;
	stopping = 1;
}

/* libcoap would share a UDP port with a server that already has it. */
static bool can_bind(coap_address_t *address, int type)
{
	int probe = socket(address->addr.sa.sa_family, type, 0);
	bool bound = probe >= 0 &&
		     !bind(probe, &address->addr.sa, address->size) &&
		     !getsockname(probe, &address->addr.sa, &address->size);

	if (probe >= 0)
		close(probe);
	return bound;
}

static void listen_on(coap_context_t *context, coap_proto_t transport)
{
	coap_address_t address = resolve(options.listen, options.port);
	int type = transport == COAP_PROTO_UDP ? SOCK_DGRAM : SOCK_STREAM;
	bool probed = type == SOCK_DGRAM || !options.port;
	bool bound = (!probed || can_bind(&address, type)) &&
		     coap_new_endpoint(context, &address, transport);
	const char *cause = strerror(errno);
	char text[ADDRESS_TEXT_MAX];

	describe_address(text, transport, &address);
	if (!bound)
		fail(FAILED, "cannot listen on %s: %s", text, cause);
	fprintf(stderr, "listening on %s\n", text);
}

void serve(const struct resource *resource)
{
	static coap_context_t *context;
	coap_resource_t *edhoc = NULL;

	served = resource;
	watch_clients(resource->forget);
	context = new_context();
	coap_context_set_max_idle_sessions(context, CLIENTS);
	coap_register_event_handler(context, on_event);
	edhoc = coap_resource_init(coap_make_str_const(EDHOC_PATH), 0);
	if (!edhoc)
		fail(FAILED, "out of memory");
	coap_register_handler(edhoc, COAP_REQUEST_POST, on_post);
	coap_add_attr(edhoc, coap_make_str_const("rt"),
		      coap_make_str_const("\"core.edhoc\""), 0);
	coap_add_resource(context, edhoc);
	signal(SIGINT, stop);
	signal(SIGTERM, stop);
	if (options.udp || !options.tcp)
		listen_on(context, COAP_PROTO_UDP);
	if (options.tcp || !options.udp)
		listen_on(context, COAP_PROTO_TCP);
	while (!stopping) {
		coap_io_process(context, TICK_MS);
		expire_clients(options.timeout);
	}
	expire_clients(0);
	coap_free_context(context);
	coap_cleanup();
}
