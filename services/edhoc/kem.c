/* The five messages of draft-ietf-lake-authkem-edhoc, revision -01. */
#include "methods.h"

enum label {
	SALT_3E2M = 1,
	MAC_2 = 2,
	KEY_3 = 3,
	SALT_4E3M = 5,
	MAC_3 = 6,
	KEY_4 = 8,
	KEY_5 = 11, /* in both framings: -00 would use KEY_4's nonce twice */
};

void kem_initiate(exchange *x)
{
	public_key ephemeral = {0};

	generate_key(&x->status, &x->state->ephemeral, &ephemeral,
		     EDHOC_MLKEM512);
	put_bytes(&x->reply, ephemeral.bytes, EK_BYTES);
	put_identifier(&x->reply, &x->state->own_connection);
	set_transcript(x, &x->reply);
	x->state->stage = 2;
}

/* From H(message_1) to TH_2 and PRK_2e. */
static void start(exchange *x, const capsule *ct, const shared_secret *shared)
{
	const buffer nothing = {0};

	extend_transcript(x, &nothing, NULL, ct);
	start_keys(x, shared);
}

void kem_respond(exchange *x, reader *message)
{
	public_key ephemeral = {0};
	shared_secret shared = {0};
	buffer plaintext = {0};
	capsule ct = {0};

	take_sized(ephemeral.bytes, EK_BYTES, message);
	accept_connection(x, take_identifier(message));
	take_ead(message);
	check_public_key(&x->status, &ephemeral, EDHOC_MLKEM512);
	hash(&x->suite, &x->state->transcript, message->bytes, message->end);

	encapsulate(&x->status, &shared, &ct, &ephemeral);
	start(x, &ct, &shared);
	put_introduction(&plaintext, x);
	send_masked(x, &x->state->prk, ct.bytes, CT_BYTES, &plaintext);
	x->state->stage = 3;
}

/* Takes in the peer's plaintext, and makes a secret that only it can learn. */
static void challenge(exchange *x, capsule *ct, shared_secret *shared,
		      const buffer *plaintext)
{
	reader in = read_buffer(plaintext, &x->status);

	if (x->state->stage == 2) {
		take_introduction(x, &in);
	} else {
		const identifier again = take_identifier(&in);

		require(&x->status,
			same_identifier(&again, &x->state->peer_connection),
			EDHOC_MALFORMED);
		accept_peer(x, take_identifier(&in));
	}
	take_ead(&in);
	encapsulate(&x->status, shared, ct, &x->peer.key);
	extend_transcript(x, plaintext, &x->peer, ct);
}

static void send_challenge(exchange *x, enum label label, const capsule *ct,
			   const buffer *plaintext)
{
	if (x->state->options & EDHOC_FRAMING_00) {
		put_bytes(&x->reply, ct->bytes, CT_BYTES);
		send_sealed(x, &x->state->prk, label, NULL, plaintext);
	} else {
		send_sealed(x, &x->state->prk, label, ct, plaintext);
	}
}

/* Opens the challenge in message 3 or 4, and returns the sealed rest. */
static reader answer(exchange *x, enum label salt, reader *message)
{
	reader contents = take_bytes(message);
	shared_secret shared = {0};
	buffer sent = {0};
	capsule ct = {0};

	take_raw(ct.bytes, CT_BYTES, &contents);
	if (x->state->options & EDHOC_FRAMING_00) {
		expect_end(&contents);
		contents = take_bytes(message);
	}
	expect_end(message);
	decapsulate(&x->status, &shared, x->static_key, &ct);
	put_introduction(&sent, x);
	extend_transcript(x, &sent, &x->own, &ct);
	mix_in(x, salt, &shared);
	return contents;
}

static void take_message_2(exchange *x, reader *message)
{
	reader contents = take_last(message);
	shared_secret shared = {0};
	buffer received = {0};
	buffer sent = {0};
	capsule ct = {0};

	take_raw(ct.bytes, CT_BYTES, &contents);
	decapsulate(&x->status, &shared, &x->state->ephemeral, &ct);
	start(x, &ct, &shared);
	unmask(x, &received, contents);

	challenge(x, &ct, &shared, &received);
	mix_in(x, SALT_3E2M, &shared);
	put_introduction(&sent, x);
	send_challenge(x, KEY_3, &ct, &sent);
	x->state->stage = 4;
}

static void take_message_3(exchange *x, reader *message)
{
	shared_secret shared = {0};
	buffer received = {0};
	buffer sent = {0};
	capsule ct = {0};

	open_sealed(x, &received, KEY_3, answer(x, SALT_3E2M, message));

	challenge(x, &ct, &shared, &received);
	put_mac(&sent, x, MAC_2, &x->state->own_connection);
	mix_in(x, SALT_4E3M, &shared);
	send_challenge(x, KEY_4, &ct, &sent);
	extend_transcript(x, &sent, NULL, NULL);
	x->state->stage = 5;
}

static void take_message_4(exchange *x, reader *message)
{
	handshake *state = x->state;
	const digest prk_3e2m = state->prk;
	buffer received = {0};
	buffer sent = {0};
	reader in =
		open_sealed(x, &received, KEY_4, answer(x, SALT_4E3M, message));

	recall_peer(x);
	check_mac(x, &in, &prk_3e2m, MAC_2, &state->peer_connection);
	extend_transcript(x, &received, NULL, NULL);

	put_mac(&sent, x, MAC_3, &state->own_connection);
	send_sealed(x, &state->prk, KEY_5, NULL, &sent);
	state->stage = STAGE_COMPLETE;
}

static void take_message_5(exchange *x, reader *message)
{
	buffer received = {0};
	reader in = open_sealed(x, &received, KEY_5, take_last(message));

	recall_peer(x);
	check_mac(x, &in, &x->state->prk, MAC_3, &x->state->peer_connection);
	x->state->stage = STAGE_COMPLETE;
}

void kem_advance(exchange *x, reader *message)
{
	switch (x->state->stage) {
	case 2:
		take_message_2(x, message);
		break;
	case 3:
		take_message_3(x, message);
		break;
	case 4:
		take_message_4(x, message);
		break;
	case 5:
		take_message_5(x, message);
		break;
	default:
		fail(&x->status, EDHOC_OUT_OF_ORDER);
	}
}
