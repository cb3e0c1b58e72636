/*
 * KEM-IKR, in which the Initiator knows the Responder. It is a reconstruction
 * of the draft: docs/services/edhoc.md defines it.
 */
#include "methods.h"

enum label {
	KEY_1 = 0,
	SALT_2M = 2,
	MAC_2 = 3,
	SALT_2E3E3M = 4,
	KEY_2 = 5,
	MAC_3 = 7,
	KEY_3 = 8,
	KEY_4 = 11,
};

void ikr_initiate(exchange *x)
{
	public_key ephemeral = {0};
	shared_secret shared = {0};
	buffer plaintext = {0};
	capsule ct = {0};

	require(&x->status, x->state->peer_kid.size, EDHOC_BAD_ARGUMENT);
	accept_peer(x, x->state->peer_kid);
	generate_key(&x->status, &x->state->ephemeral, &ephemeral,
		     EDHOC_MLKEM512);
	encapsulate(&x->status, &shared, &ct, &x->peer.key);
	put_bytes(&x->reply, ephemeral.bytes, EK_BYTES);
	put_bytes(&x->reply, ct.bytes, CT_BYTES);
	set_transcript(x, &x->reply);
	start_keys(x, &shared);

	put_introduction(&plaintext, x);
	send_sealed(x, &x->state->prk, KEY_1, NULL, &plaintext);
	set_transcript(x, &x->reply);
	x->state->stage = 2;
}

/* From H(message_1) to TH_2. */
static void hash_capsules(exchange *x, const capsule *ct_ephemeral,
			  const capsule *ct_static)
{
	buffer first = {0};

	put_bytes(&first, ct_ephemeral->bytes, CT_BYTES);
	extend_transcript(x, &first, NULL, ct_static);
}

static void take_message_1(exchange *x, public_key *ephemeral, reader *message)
{
	shared_secret shared = {0};
	buffer plaintext = {0};
	capsule ct = {0};
	reader in = {0};

	take_sized(ephemeral->bytes, EK_BYTES, message);
	take_sized(ct.bytes, CT_BYTES, message);
	hash(&x->suite, &x->state->transcript, message->bytes, message->at);
	in = take_last(message);
	check_public_key(&x->status, ephemeral, EDHOC_MLKEM512);
	decapsulate(&x->status, &shared, x->static_key, &ct);
	start_keys(x, &shared);

	in = open_sealed(x, &plaintext, KEY_1, in);
	take_introduction(x, &in);
	take_ead(&in);
	hash(&x->suite, &x->state->transcript, message->bytes, message->end);
}

void ikr_respond(exchange *x, reader *message)
{
	public_key ephemeral = {0};
	shared_secret ss_ephemeral = {0};
	shared_secret ss_static = {0};
	capsule ct_ephemeral = {0};
	capsule ct_static = {0};
	buffer plaintext = {0};

	take_message_1(x, &ephemeral, message);

	encapsulate(&x->status, &ss_ephemeral, &ct_ephemeral, &ephemeral);
	encapsulate(&x->status, &ss_static, &ct_static, &x->peer.key);
	hash_capsules(x, &ct_ephemeral, &ct_static);
	mix_in(x, SALT_2M, &ss_ephemeral);
	put_introduction(&plaintext, x);
	put_mac(&plaintext, x, MAC_2, &x->state->own_connection);
	mix_in(x, SALT_2E3E3M, &ss_static);
	put_bytes(&x->reply, ct_ephemeral.bytes, CT_BYTES);
	put_bytes(&x->reply, ct_static.bytes, CT_BYTES);
	send_sealed(x, &x->state->prk, KEY_2, NULL, &plaintext);
	extend_transcript(x, &plaintext, &x->own, NULL);
	x->state->stage = 3;
}

static void take_message_2(exchange *x, reader *message)
{
	handshake *state = x->state;
	shared_secret shared = {0};
	capsule ct_ephemeral = {0};
	capsule ct_static = {0};
	buffer plaintext = {0};
	digest prk_2m = {0};
	identifier kid = {0};
	reader in = {0};

	take_sized(ct_ephemeral.bytes, CT_BYTES, message);
	take_sized(ct_static.bytes, CT_BYTES, message);
	in = take_last(message);
	hash_capsules(x, &ct_ephemeral, &ct_static);
	decapsulate(&x->status, &shared, &state->ephemeral, &ct_ephemeral);
	mix_in(x, SALT_2M, &shared);
	prk_2m = state->prk;
	decapsulate(&x->status, &shared, x->static_key, &ct_static);
	mix_in(x, SALT_2E3E3M, &shared);

	in = open_sealed(x, &plaintext, KEY_2, in);
	accept_connection(x, take_identifier(&in));
	kid = take_identifier(&in);
	require(&x->status, same_identifier(&kid, &state->peer_kid),
		EDHOC_WRONG_PEER);
	recall_peer(x);
	check_mac(x, &in, &prk_2m, MAC_2, &state->peer_connection);
	extend_transcript(x, &plaintext, &x->peer, NULL);
}

static void send_message_3(exchange *x)
{
	buffer plaintext = {0};

	put_mac(&plaintext, x, MAC_3, &x->state->own_connection);
	send_sealed(x, &x->state->prk, KEY_3, NULL, &plaintext);
	extend_transcript(x, &plaintext, &x->own, NULL);
}

static void take_message_3(exchange *x, reader *message)
{
	buffer plaintext = {0};
	reader in = open_sealed(x, &plaintext, KEY_3, take_last(message));

	recall_peer(x);
	check_mac(x, &in, &x->state->prk, MAC_3, &x->state->peer_connection);
	extend_transcript(x, &plaintext, &x->peer, NULL);
}

void ikr_advance(exchange *x, reader *message)
{
	switch (x->state->stage) {
	case 2:
		take_message_2(x, message);
		send_message_3(x);
		await_confirmation(x);
		break;
	case 3:
		take_message_3(x, message);
		send_confirmation(x, KEY_4);
		break;
	case 4:
		take_confirmation(x, message, KEY_4);
		break;
	default:
		fail(&x->status, EDHOC_OUT_OF_ORDER);
	}
}
