/* What the server remembers of its clients, in tables of fixed size. */
#ifndef CLIENTS_H
#define CLIENTS_H

#include "blocks.h"
#include "seats.h"

#define CLIENTS 128 /* of each transport */

struct client {
	coap_session_t *connection; /* over TCP */
	int socket;		    /* of that connection */
	bool verified;		    /* its address cannot be forged */
	struct transfer transfer;
};

/* `on_forget` is told of each client that leaves the tables. */
void watch_clients(void (*on_forget)(const struct seat *client));

struct seat seat_of(const coap_session_t *session);
/* Null for a stranger. Anyone else's timeout starts again. */
struct client *find_client(const coap_session_t *session);
/* Always succeeds: if the table is full, another client is forgotten. */
struct client *admit_client(coap_session_t *session);
/* How many of the UDP clients could be forgeries. */
size_t count_unverified(void);

/* Forgets those who do not read, have hung up, or were silent for so long. */
void expire_clients(unsigned seconds);

#endif
