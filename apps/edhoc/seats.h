/* Shares a table of fixed size among the senders who ask for a place in it. */
#ifndef SEATS_H
#define SEATS_H

#include "link.h"

struct seat {
	bool taken;
	coap_proto_t transport;
	coap_address_t address;
	uint64_t active_ms;
};

/* Whether both are taken, by one address and port on one transport. */
bool same_sender(const struct seat *a, const struct seat *b);

/*
 * A free seat, or else the one to clear: of the host that has most, of its
 * port that has most, the one that has been silent longest. A flood thus
 * displaces only itself, and a newcomer is never turned away.
 */
size_t choose_seat(const struct seat *seats, size_t count);

void take_seat(struct seat *seat, const struct seat *sender);
bool seat_expired(const struct seat *seat, unsigned seconds);

#endif
