#include "exchange.h"
#include "peers.h"

void bind_party(exchange *x, uint8_t fingerprint[FINGERPRINT_BYTES],
		const party *who)
{
	fail(&x->status, split_sha256(fingerprint, who->encoded.bytes,
				      claims_size(&who->encoded)));
}

bool is_bound(exchange *x, const uint8_t fingerprint[FINGERPRINT_BYTES],
	      const party *who)
{
	uint8_t again[FINGERPRINT_BYTES] = {0};

	bind_party(x, again, who);
	return same_bytes(again, fingerprint, sizeof(again));
}

void accept_peer(exchange *x, identifier kid)
{
	handshake *state = x->state;

	require(&x->status,
		!state->peer_kid.size ||
			same_identifier(&state->peer_kid, &kid),
		EDHOC_WRONG_PEER);
	find_pinned(&x->status, &x->peer, x->own.key_type, &kid);
	/* Or a party's own messages could be reflected to it. */
	require(&x->status,
		!same_bytes(x->peer.key.bytes, x->own.key.bytes, EK_BYTES),
		EDHOC_WRONG_PEER);
	state->peer_kid = kid;
	bind_party(x, state->peer_fingerprint, &x->peer);
}

void recall_peer(exchange *x)
{
	find_pinned(&x->status, &x->peer, x->own.key_type, &x->state->peer_kid);
	require(&x->status, is_bound(x, x->state->peer_fingerprint, &x->peer),
		EDHOC_UNKNOWN_PEER);
}

void accept_connection(exchange *x, identifier connection)
{
	if (x->status)
		return;
	x->state->peer_connection = connection;
	x->state->identified = true;
	/* They become OSCORE's sender IDs, which keep its nonces apart. */
	require(&x->status,
		!same_identifier(&connection, &x->state->own_connection),
		EDHOC_SAME_CONNECTION_ID);
}

void put_introduction(buffer *out, const exchange *x)
{
	put_identifier(out, &x->state->own_connection);
	put_identifier(out, &x->own.kid);
}

void take_introduction(exchange *x, reader *in)
{
	accept_connection(x, take_identifier(in));
	accept_peer(x, take_identifier(in));
}
