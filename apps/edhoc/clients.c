#include "clients.h"

#include <string.h>

#include "backlog.h"

/* Apart, so that datagrams cannot displace connections. */
static struct table {
	struct seat seats[CLIENTS];
	struct client clients[CLIENTS];
} udp, tcp;

static void (*tell_forgotten)(const struct seat *client);
/* libcoap may still have an event for it, so it is released a step later. */
static coap_session_t *closed;

void watch_clients(void (*on_forget)(const struct seat *client))
{
	tell_forgotten = on_forget;
}

static struct table *table_of(const coap_session_t *session)
{
	return coap_session_get_proto(session) == COAP_PROTO_TCP ? &tcp : &udp;
}

static bool has_hung_up(const coap_session_t *connection)
{
	return coap_session_get_state(connection) == COAP_SESSION_STATE_NONE;
}

static void release_closed(void)
{
	coap_session_release(closed);
	closed = NULL;
}

static void forget(struct table *table, size_t index)
{
	coap_session_t *connection = table->clients[index].connection;

	if (!table->seats[index].taken)
		return;
	tell_forgotten(&table->seats[index]);
	table->seats[index].taken = false;
	memset(&table->clients[index], 0, sizeof(struct client));
	if (!connection)
		return;
	if (!has_hung_up(connection))
		coap_session_disconnected(connection,
					  COAP_NACK_NOT_DELIVERABLE);
	release_closed();
	closed = connection;
}

struct seat seat_of(const coap_session_t *session)
{
	return (struct seat){.taken = true,
			     .transport = coap_session_get_proto(session),
			     .address = *coap_session_get_addr_remote(session)};
}

struct client *find_client(const coap_session_t *session)
{
	struct table *table = table_of(session);
	struct seat sender = seat_of(session);

	for (size_t i = 0; i < CLIENTS; i++)
		if (table == &tcp ? table->clients[i].connection == session
				  : same_sender(&table->seats[i], &sender)) {
			take_seat(&table->seats[i], &sender);
			return &table->clients[i];
		}
	return NULL;
}

struct client *admit_client(coap_session_t *session)
{
	struct table *table = table_of(session);
	struct seat sender = seat_of(session);
	size_t i = choose_seat(table->seats, CLIENTS);
	/* First, as forgetting a client frees a lower number. */
	int socket = table == &tcp ? watch_backlog(session) : -1;

	forget(table, i);
	take_seat(&table->seats[i], &sender);
	if (table == &tcp) {
		table->clients[i].connection = coap_session_reference(session);
		table->clients[i].socket = socket;
		table->clients[i].verified = true;
	}
	return &table->clients[i];
}

size_t count_unverified(void)
{
	size_t count = 0;

	for (size_t i = 0; i < CLIENTS; i++)
		count += udp.seats[i].taken && !udp.clients[i].verified;
	return count;
}

void expire_clients(unsigned seconds)
{
	for (size_t i = 0; i < CLIENTS; i++) {
		if (seat_expired(&udp.seats[i], seconds))
			forget(&udp, i);
		if (seat_expired(&tcp.seats[i], seconds) ||
		    (tcp.seats[i].taken &&
		     (has_hung_up(tcp.clients[i].connection) ||
		      is_backed_up(tcp.clients[i].socket))))
			forget(&tcp, i);
	}
	release_closed();
}
