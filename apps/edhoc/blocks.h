/*
 * The server's side of block-wise transfer (RFC 7959). libcoap can join blocks
 * itself, but keeps any number of them, and passes a retransmitted request on
 * as a new one, which would end the handshake.
 */
#ifndef BLOCKS_H
#define BLOCKS_H

#include "link.h"

#define REMEMBERED 256 /* more than a handshake takes in the least blocks */

/* One CoAP response, whose payload is a piece of the whole `response`. */
struct answer {
	coap_pdu_code_t code;
	struct block block1;
	struct block block2;
	size_t size;
};

struct transfer {
	uint64_t tag; /* of the request that is being joined */
	struct body request;
	struct body response;
	struct answer last;
	uint64_t seen[REMEMBERED];
	size_t datagrams;
	size_t credit; /* the bytes that may go to an unverified address */
};

enum arrival {
	STALE,	  /* a copy of an old datagram, which needs no answer */
	ANSWERED, /* `last` is the answer */
	WHOLE,	  /* `request` is whole, and awaits begin_response() */
};

enum arrival take_block(struct transfer *transfer, const coap_pdu_t *request,
			const coap_session_t *session);
void begin_response(struct transfer *transfer, const coap_pdu_t *request,
		    const coap_session_t *session);
/* Whether to send `last` where the request's address may be forged. */
bool can_afford(struct transfer *transfer, const coap_pdu_t *request);
void put_answer(coap_pdu_t *response, const struct transfer *transfer);

#endif
