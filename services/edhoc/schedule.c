#include "exchange.h"

#define HEADER_KID 4

static void put_credential(buffer *out, const party *who)
{
	put_raw(out, who->encoded.bytes, claims_size(&who->encoded));
}

void set_transcript(exchange *x, const buffer *input)
{
	hash(&x->suite, &x->state->transcript, input->bytes, input->size);
}

void extend_transcript(exchange *x, const buffer *plaintext, const party *who,
		       const capsule *ct)
{
	buffer input = {0};

	put_digest(&input, &x->suite, &x->state->transcript);
	put_raw(&input, plaintext->bytes, plaintext->size);
	if (who)
		put_credential(&input, who);
	if (ct)
		put_bytes(&input, ct->bytes, sizeof(ct->bytes));
	set_transcript(x, &input);
}

void start_keys(exchange *x, const shared_secret *shared)
{
	extract(&x->suite, &x->state->prk, &x->state->transcript, shared);
}

void mix_in(exchange *x, uint32_t label, const shared_secret *shared)
{
	const size_t size = x->suite.hash_size;
	digest salt = {0};

	derive(&x->suite, salt.bytes, size, &x->state->prk, label,
	       x->state->transcript.bytes, size);
	extract(&x->suite, &x->state->prk, &salt, shared);
}

/* All of a MAC's context but the EAD. */
static void put_context(buffer *out, const exchange *x,
			const identifier *connection, const party *who)
{
	if (connection)
		put_identifier(out, connection);
	put_head(out, CBOR_MAP, 1);
	put_int(out, HEADER_KID);
	put_bytes(out, who->kid.bytes, at_most(who->kid.size, EDHOC_ID_MAX));
	put_digest(out, &x->suite, &x->state->transcript);
	put_credential(out, who);
}

void put_mac(buffer *out, exchange *x, uint32_t label,
	     const identifier *connection)
{
	uint8_t mac[MAC_MAX] = {0};
	buffer context = {0};

	put_context(&context, x, connection, &x->own);
	derive(&x->suite, mac, x->suite.mac_size, &x->state->prk, label,
	       context.bytes, context.size);
	put_bytes(out, mac, x->suite.mac_size);
}

void check_mac(exchange *x, reader *in, const digest *prk, uint32_t label,
	       const identifier *connection)
{
	uint8_t received[MAC_MAX] = {0};
	uint8_t expected[MAC_MAX] = {0};
	buffer context = {0};
	bool genuine = false;

	take_sized(received, x->suite.mac_size, in);
	put_context(&context, x, connection, &x->peer);
	put_rest(&context, *in);
	derive(&x->suite, expected, x->suite.mac_size, prk, label,
	       context.bytes, context.size);
	genuine = same_bytes(received, expected, MAC_MAX);
	SPLIT_DECLASSIFY(&genuine, sizeof(genuine),
			 "a party shows whether it accepts a MAC");
	require(&x->status, genuine, EDHOC_FORGED);
	take_ead(in);
}
