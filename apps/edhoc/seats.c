#include "seats.h"

#include <string.h>

bool same_sender(const struct seat *a, const struct seat *b)
{
	return a->taken && b->taken && a->transport == b->transport &&
	       coap_address_equals(&a->address, &b->address);
}

/* An IPv6 host can choose among a whole /64, so that counts as one. */
static bool same_host(const coap_address_t *a, const coap_address_t *b)
{
	const struct in6_addr *six = &a->addr.sin6.sin6_addr;
	bool whole = false;

	if (a->addr.sa.sa_family != b->addr.sa.sa_family)
		return false;
	if (a->addr.sa.sa_family == AF_INET)
		return a->addr.sin.sin_addr.s_addr ==
		       b->addr.sin.sin_addr.s_addr;
	whole = IN6_IS_ADDR_V4MAPPED(six) || IN6_IS_ADDR_LOOPBACK(six) ||
		IN6_IS_ADDR_LINKLOCAL(six);
	return !memcmp(six, &b->addr.sin6.sin6_addr, whole ? 16 : 8);
}

/* Orders seats by how many their host has, and then by how many their port. */
static size_t crowding(const struct seat *seats, size_t count, size_t which)
{
	const struct seat *sender = &seats[which];
	size_t score = 0;

	for (size_t i = 0; i < count; i++)
		if (same_host(&sender->address, &seats[i].address))
			score += count + 1 + same_sender(sender, &seats[i]);
	return score;
}

size_t choose_seat(const struct seat *seats, size_t count)
{
	size_t chosen = 0;
	size_t most = 0;

	for (size_t i = 0; i < count; i++)
		if (!seats[i].taken)
			return i;
	for (size_t i = 0; i < count; i++) {
		size_t score = crowding(seats, count, i);

		if (score > most ||
		    (score == most &&
		     seats[i].active_ms < seats[chosen].active_ms)) {
			chosen = i;
			most = score;
		}
	}
	return chosen;
}

void take_seat(struct seat *seat, const struct seat *sender)
{
	*seat = *sender;
	seat->active_ms = now_ms();
}

bool seat_expired(const struct seat *seat, unsigned seconds)
{
	return seat->taken && now_ms() - seat->active_ms >= seconds * 1000ULL;
}
