#include "handshakes.h"

#include <stdlib.h>

#include "service.h"

/* One handle is spare, so that an invalid message_1 displaces nothing. */
#define HANDSHAKES (EDHOC_HANDSHAKE_QUOTA - 1)
#define BARE_IDS 48 /* 00 to 17 and 20 to 37, which travel as one byte */

static struct seat seats[HANDSHAKES];
static struct handshake handshakes[HANDSHAKES];

/* Only pinned peers get here, each once. */
static struct context {
	uint32_t kind;
	edhoc_identifier peer;
	edhoc_identifier recipient;
} *contexts;
static size_t context_count;

static bool is_used(const edhoc_identifier *id)
{
	for (size_t i = 0; i < HANDSHAKES; i++)
		if (seats[i].taken && same_id(&handshakes[i].connection, id))
			return true;
	for (size_t i = 0; i < context_count; i++)
		if (same_id(&contexts[i].recipient, id))
			return true;
	return false;
}

edhoc_identifier unused_connection(void)
{
	static unsigned turn;
	static edhoc_identifier last;
	edhoc_identifier id = {.size = 1};

	for (size_t tries = 0; tries < BARE_IDS; tries++) {
		id.bytes[0] = turn < BARE_IDS / 2 ? turn : turn + 8;
		turn = (turn + 1) % BARE_IDS;
		if (!is_used(&id) && !same_id(&id, &last))
			return last = id;
	}
	id.size = 4;
	do
		fill_randomly(id.bytes, id.size);
	while (is_used(&id));
	return last = id;
}

void keep_handshake(struct handshake handshake, const struct seat *client)
{
	size_t i = choose_seat(seats, HANDSHAKES);

	if (seats[i].taken)
		drop_handshake(&handshakes[i]);
	take_seat(&seats[i], client);
	handshakes[i] = handshake;
}

struct handshake *find_handshake(const edhoc_identifier *connection,
				 const struct seat *client)
{
	for (size_t i = 0; i < HANDSHAKES; i++)
		if (same_sender(&seats[i], client) &&
		    same_id(&handshakes[i].connection, connection)) {
			take_seat(&seats[i], client);
			return &handshakes[i];
		}
	return NULL;
}

void drop_handshake(struct handshake *handshake)
{
	/* A finished one has no handle left, which is no failure. */
	status_of(edhoc_handshake_close(session(), handshake->handle));
	seats[handshake - handshakes].taken = false;
}

void drop_handshakes_of(const struct seat *client)
{
	for (size_t i = 0; i < HANDSHAKES; i++)
		if (same_sender(&seats[i], client))
			drop_handshake(&handshakes[i]);
}

void forget_handshakes(void)
{
	for (size_t i = 0; i < HANDSHAKES; i++)
		seats[i].taken = false;
}

void remember_context(uint32_t kind, const edhoc_outcome *outcome)
{
	size_t i = 0;

	while (i < context_count &&
	       (contexts[i].kind != kind ||
		!same_id(&contexts[i].peer, &outcome->peer_kid)))
		i++;
	if (i == context_count) {
		struct context *more = reallocarray(contexts, ++context_count,
						    sizeof(*contexts));

		if (!more)
			fail(FAILED, "out of memory");
		contexts = more;
	}
	contexts[i] = (struct context){kind, outcome->peer_kid,
				       outcome->recipient_id};
}
