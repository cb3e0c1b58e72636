/* What both ends know of the link: addresses, block sizes and the time. */
#ifndef LINK_H
#define LINK_H

#include <coap3/coap.h>
#include <netdb.h>

#include "../common/cli/files.h"

#define EDHOC_PATH ".well-known/edhoc"
#define FORMAT_EDHOC 64	    /* application/edhoc+cbor-seq */
#define FORMAT_CID_EDHOC 65 /* application/cid-edhoc+cbor-seq */
#define ECHO_OPTION 252	    /* RFC 9175 */

/* The largest request or response, however many blocks it takes. */
#define BODY_MAX 4096
/* IPv4, UDP and CoAP headers, and a block of 16 bytes, need 78. */
#define MTU_MIN 80
#define ADDRESS_TEXT_MAX (NI_MAXHOST + 24)

struct body {
	coap_pdu_code_t code; /* of a response */
	size_t size;
	uint8_t data[BODY_MAX];
};

/* A Block1 or Block2 option of RFC 7959. */
struct block {
	bool present;
	bool more;
	size_t offset;
	size_t size;
};

struct block get_block(const coap_pdu_t *pdu, coap_option_num_t option);
void add_block(coap_pdu_t *pdu, coap_option_num_t option, struct block block);
void add_number(coap_pdu_t *pdu, coap_option_num_t option, unsigned value);
struct bytes get_option(const coap_pdu_t *pdu, coap_option_num_t option);
struct bytes get_payload(const coap_pdu_t *pdu);
/* True too if it names no format. */
bool has_format(const coap_pdu_t *pdu, unsigned format);

/*
 * The size of the pieces in which to send `total` bytes: a power of two, or
 * over TCP anything that the peer takes whole. An `mtu` of 0 is the route's.
 */
size_t fit_block(const coap_session_t *session, unsigned mtu, size_t total);

coap_context_t *new_context(void);
coap_address_t resolve(const char *host, uint16_t port);
void describe_address(char text[ADDRESS_TEXT_MAX], coap_proto_t transport,
		      const coap_address_t *address);
uint64_t now_ms(void);
void fill_randomly(void *data, size_t size);

#endif
