#include "link.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#define BLOCK_MIN 16
#define BLOCK_MAX 1024
#define BERT 7 /* RFC 8323: several blocks of 1,024 bytes at once */
/* Header 4, token 4, path 18, format 2, Block2 2, Block1 3, marker 1. */
#define COAP_OVERHEAD 34
#define UDP_IPV4_OVERHEAD 28
#define UDP_IPV6_OVERHEAD 48
#define MTU_ASSUMED 1280
/* Room for the options and the token of any client. */
#define TCP_HEADROOM 256

struct bytes get_option(const coap_pdu_t *pdu, coap_option_num_t option)
{
	coap_opt_iterator_t iterator;
	const coap_opt_t *found = coap_check_option(pdu, option, &iterator);

	if (!found)
		return (struct bytes){NULL, 0};
	return (struct bytes){coap_opt_value(found), coap_opt_length(found)};
}

struct bytes get_payload(const coap_pdu_t *pdu)
{
	struct bytes payload = {NULL, 0};

	if (!coap_get_data(pdu, &payload.size, &payload.data))
		return (struct bytes){(const uint8_t *)"", 0};
	return payload;
}

bool has_format(const coap_pdu_t *pdu, unsigned format)
{
	struct bytes found = get_option(pdu, COAP_OPTION_CONTENT_FORMAT);

	return !found.data ||
	       coap_decode_var_bytes(found.data, found.size) == format;
}

struct block get_block(const coap_pdu_t *pdu, coap_option_num_t option)
{
	struct bytes found = get_option(pdu, option);
	unsigned value = coap_decode_var_bytes(found.data, found.size);
	size_t size = (value & 7) == BERT ? BLOCK_MAX
					  : (size_t)BLOCK_MIN << (value & 7);

	return (struct block){.present = found.data != NULL,
			      .more = value & 8,
			      .offset = (value >> 4) * size,
			      .size = size};
}

void add_number(coap_pdu_t *pdu, coap_option_num_t option, unsigned value)
{
	uint8_t encoded[4];

	coap_add_option(pdu, option,
			coap_encode_var_safe(encoded, sizeof(encoded), value),
			encoded);
}

void add_block(coap_pdu_t *pdu, coap_option_num_t option, struct block block)
{
	if (block.present)
		add_number(pdu, option,
			   block.offset / block.size << 4 | block.more << 3 |
				   __builtin_ctzl(block.size / BLOCK_MIN));
}

static bool is_ipv4(const coap_address_t *address)
{
	return address->addr.sa.sa_family == AF_INET ||
	       IN6_IS_ADDR_V4MAPPED(&address->addr.sin6.sin6_addr);
}

/* Connecting a datagram socket looks up the route, and sends nothing. */
static unsigned route_mtu(const coap_address_t *peer)
{
	bool six = peer->addr.sa.sa_family == AF_INET6;
	int probe = socket(peer->addr.sa.sa_family, SOCK_DGRAM, 0);
	int mtu = MTU_ASSUMED;
	socklen_t size = sizeof(mtu);

	if (probe < 0)
		return mtu;
	if (!connect(probe, &peer->addr.sa, peer->size))
		getsockopt(probe, six ? IPPROTO_IPV6 : IPPROTO_IP,
			   six ? IPV6_MTU : IP_MTU, &mtu, &size);
	close(probe);
	return mtu;
}

size_t fit_block(const coap_session_t *session, unsigned mtu, size_t total)
{
	const coap_address_t *peer = coap_session_get_addr_remote(session);
	size_t overhead = COAP_OVERHEAD;
	size_t room = 0;
	size_t size = BLOCK_MAX;

	if (coap_session_get_proto(session) == COAP_PROTO_TCP) {
		room = coap_session_max_pdu_size(session);
		if (total > size && total + overhead <= room)
			return total;
	} else {
		room = mtu ? mtu : route_mtu(peer);
		overhead +=
			is_ipv4(peer) ? UDP_IPV4_OVERHEAD : UDP_IPV6_OVERHEAD;
	}
	while (size > BLOCK_MIN && size + overhead > room)
		size /= 2;
	return size;
}

/* libcoap would log to standard output, which carries the keys. */
static void discard_log(coap_log_t level, const char *message)
{
	(void)level;
	(void)message;
}

coap_context_t *new_context(void)
{
	coap_context_t *context = NULL;

	coap_startup();
	coap_set_log_handler(discard_log);
	context = coap_new_context(NULL);
	if (!context)
		fail(FAILED, "cannot start libcoap: %s", strerror(errno));
	coap_context_set_csm_max_message_size(context, BODY_MAX + TCP_HEADROOM);
	return context;
}

coap_address_t resolve(const char *host, uint16_t port)
{
	const struct addrinfo hints = {.ai_socktype = SOCK_DGRAM};
	struct addrinfo *found = NULL;
	coap_address_t address;
	/* Both ends must mean the same one of its two addresses. */
	int error = getaddrinfo(strcmp(host, "localhost") ? host : "127.0.0.1",
				NULL, &hints, &found);

	if (error)
		fail(BAD_INPUT, "%s: %s", host, gai_strerror(error));
	coap_address_init(&address);
	address.size = found->ai_addrlen;
	memcpy(&address.addr, found->ai_addr, found->ai_addrlen);
	freeaddrinfo(found);
	coap_address_set_port(&address, port);
	return address;
}

void describe_address(char text[ADDRESS_TEXT_MAX], coap_proto_t transport,
		      const coap_address_t *address)
{
	bool six = address->addr.sa.sa_family == AF_INET6;
	char host[NI_MAXHOST] = "?";

	getnameinfo(&address->addr.sa, address->size, host, sizeof(host), NULL,
		    0, NI_NUMERICHOST);
	snprintf(text, ADDRESS_TEXT_MAX, "%s://%s%s%s:%u",
		 transport == COAP_PROTO_TCP ? "coap+tcp" : "coap",
		 six ? "[" : "", host, six ? "]" : "",
		 coap_address_get_port(address));
}

uint64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void fill_randomly(void *data, size_t size)
{
	if (getrandom(data, size, 0) != (ssize_t)size)
		fail(FAILED, "no random bytes: %s", strerror(errno));
}
