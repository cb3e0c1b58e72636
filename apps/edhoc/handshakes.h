/* The server's unfinished handshakes, and the identifiers that are in use. */
#ifndef HANDSHAKES_H
#define HANDSHAKES_H

#include "options.h"
#include "seats.h"

struct handshake {
	edhoc_handshake_handle handle;
	edhoc_identifier connection; /* C_R */
	const struct identity *own;
	int awaited; /* the number of the next message */
};

/*
 * A C_R of no unfinished handshake, and of no peer's latest context. Each call
 * gives another, and it has one byte while any such is free.
 */
edhoc_identifier unused_connection(void);

/* Always succeeds: if the table is full, another handshake is dropped. */
void keep_handshake(struct handshake handshake, const struct seat *client);
/* Only the client that began a handshake finds it. */
struct handshake *find_handshake(const edhoc_identifier *connection,
				 const struct seat *client);
void drop_handshake(struct handshake *handshake);
void drop_handshakes_of(const struct seat *client);
/* For when their handles are gone with the session. */
void forget_handshakes(void);

/* Reserves a context's recipient ID, until this peer's next context. */
void remember_context(uint32_t kind, const edhoc_outcome *outcome);

#endif
