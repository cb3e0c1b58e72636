#include "blocks.h"

#include <string.h>

#include "options.h"

#define REQUEST_TAG_OPTION 292 /* RFC 9175 */
#define AMPLIFICATION 3	       /* RFC 9175, section 2.4 */
#define HEADERS 50	       /* roughly, of IP, UDP and CoAP */

/* FNV-1a. It tells apart one sender's requests, so it need not be strong. */
static uint64_t fingerprint(uint64_t hash, struct bytes bytes)
{
	hash ^= 0xcbf29ce484222325;
	for (size_t i = 0; i < bytes.size; i++)
		hash = (hash ^ bytes.data[i]) * 0x100000001b3;
	return hash;
}

/* 0 for a new request, 1 for the last one again, and more for older ones. */
static size_t age_of(struct transfer *transfer, const coap_pdu_t *request)
{
	coap_bin_const_t token = coap_pdu_get_token(request);
	uint64_t print = (uint64_t)coap_pdu_get_mid(request) << 32;

	print = fingerprint(print, (struct bytes){token.s, token.length});
	print = fingerprint(print, get_payload(request));
	for (size_t age = 1; age <= REMEMBERED && age <= transfer->datagrams;
	     age++)
		if (transfer->seen[(transfer->datagrams - age) % REMEMBERED] ==
		    print)
			return age;
	transfer->seen[transfer->datagrams++ % REMEMBERED] = print;
	return 0;
}

static struct answer piece_of(const struct body *response, struct block wanted,
			      const coap_session_t *session)
{
	size_t left = response->size - wanted.offset;
	size_t size = fit_block(session, options.mtu,
				wanted.offset ? 0 : response->size);

	if (wanted.present && wanted.size < size)
		size = wanted.size;
	return (struct answer){
		.code = response->code,
		.block2 = {response->size > size || wanted.offset, left > size,
			   wanted.offset, size},
		.size = left > size ? size : left,
	};
}

/* Returns the code that refuses this block, or zero. */
static coap_pdu_code_t join(struct transfer *transfer,
			    const coap_pdu_t *request, struct block block)
{
	struct bytes piece = get_payload(request);
	uint64_t tag = fingerprint(0, get_option(request, REQUEST_TAG_OPTION));

	if (block.offset + piece.size > BODY_MAX)
		return COAP_RESPONSE_CODE_REQUEST_TOO_LARGE;
	if (block.more && (!piece.size || piece.size % block.size))
		return COAP_RESPONSE_CODE_BAD_REQUEST;
	if (block.offset &&
	    (block.offset != transfer->request.size || tag != transfer->tag))
		return COAP_RESPONSE_CODE_INCOMPLETE;
	memcpy(transfer->request.data + block.offset, piece.data, piece.size);
	transfer->request.size = block.offset + piece.size;
	transfer->tag = tag;
	return 0;
}

/* Its code is zero if the request is now whole. */
static struct answer answer_to(struct transfer *transfer,
			       const coap_pdu_t *request,
			       const coap_session_t *session)
{
	struct block block1 = get_block(request, COAP_OPTION_BLOCK1);
	struct block block2 = get_block(request, COAP_OPTION_BLOCK2);
	coap_pdu_code_t refusal = 0;

	if (!has_format(request, FORMAT_CID_EDHOC))
		refusal = COAP_RESPONSE_CODE_UNSUPPORTED_CONTENT_FORMAT;
	else if (!block2.offset)
		refusal = join(transfer, request, block1);
	else if (block2.offset < transfer->response.size)
		return piece_of(&transfer->response, block2, session);
	else
		refusal = COAP_RESPONSE_CODE_INCOMPLETE;
	if (refusal || !block1.more)
		return (struct answer){.code = refusal};
	if (!block1.offset) {
		size_t size = fit_block(session, options.mtu, 0);

		block1.size = size < block1.size ? size : block1.size;
	}
	return (struct answer){.code = COAP_RESPONSE_CODE_CONTINUE,
			       .block1 = block1};
}

enum arrival take_block(struct transfer *transfer, const coap_pdu_t *request,
			const coap_session_t *session)
{
	size_t age = coap_session_get_proto(session) == COAP_PROTO_UDP
			     ? age_of(transfer, request)
			     : 0;

	if (age > 1)
		return STALE;
	if (!age)
		transfer->last = answer_to(transfer, request, session);
	return transfer->last.code ? ANSWERED : WHOLE;
}

void begin_response(struct transfer *transfer, const coap_pdu_t *request,
		    const coap_session_t *session)
{
	transfer->request.size = 0;
	transfer->last =
		piece_of(&transfer->response,
			 get_block(request, COAP_OPTION_BLOCK2), session);
	transfer->last.block1 = get_block(request, COAP_OPTION_BLOCK1);
}

bool can_afford(struct transfer *transfer, const coap_pdu_t *request)
{
	size_t cost = HEADERS + transfer->last.size;

	transfer->credit +=
		AMPLIFICATION * (HEADERS + get_payload(request).size);
	if (cost > transfer->credit)
		return false;
	transfer->credit -= cost;
	return true;
}

void put_answer(coap_pdu_t *response, const struct transfer *transfer)
{
	const struct answer *last = &transfer->last;

	coap_pdu_set_code(response, last->code);
	if (last->size)
		add_number(response, COAP_OPTION_CONTENT_FORMAT, FORMAT_EDHOC);
	add_block(response, COAP_OPTION_BLOCK2, last->block2);
	add_block(response, COAP_OPTION_BLOCK1, last->block1);
	if (last->code == COAP_RESPONSE_CODE_REQUEST_TOO_LARGE)
		add_number(response, COAP_OPTION_SIZE1, BODY_MAX);
	coap_add_data(response, last->size,
		      transfer->response.data + last->block2.offset);
}
