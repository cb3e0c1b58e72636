/* Method 3 of RFC 9528: both parties have static Diffie-Hellman keys. */
#include "methods.h"

enum label {
	SALT_3E2M = 1,
	MAC_2 = 2,
	KEY_3 = 3,
	SALT_4E3M = 5,
	MAC_3 = 6,
	KEY_4 = 8,
};

void classical_initiate(exchange *x)
{
	public_key g_x = {0};

	generate_key(&x->status, &x->state->ephemeral, &g_x, EDHOC_P256);
	put_bytes(&x->reply, g_x.bytes, SPLIT_P256_BYTES);
	put_identifier(&x->reply, &x->state->own_connection);
	set_transcript(x, &x->reply);
	x->state->stage = 2;
}

/* From H(message_1) to TH_2 and PRK_2e. */
static void start(exchange *x, const public_key *g_y, const public_key *theirs)
{
	shared_secret g_xy = {0};
	buffer input = {0};

	put_bytes(&input, g_y->bytes, SPLIT_P256_BYTES);
	put_digest(&input, &x->suite, &x->state->transcript);
	set_transcript(x, &input);
	diffie_hellman(&x->status, &g_xy, &x->state->ephemeral, theirs);
	start_keys(x, &g_xy);
}

static void mix_in_product(exchange *x, enum label label,
			   const private_key *secret, const public_key *key)
{
	shared_secret product = {0};

	diffie_hellman(&x->status, &product, secret, key);
	mix_in(x, label, &product);
}

void classical_respond(exchange *x, reader *message)
{
	handshake *state = x->state;
	public_key g_x = {0};
	public_key g_y = {0};
	buffer plaintext = {0};
	digest prk_2e = {0};

	take_sized(g_x.bytes, SPLIT_P256_BYTES, message);
	accept_connection(x, take_identifier(message));
	take_ead(message);
	hash(&x->suite, &state->transcript, message->bytes, message->end);

	generate_key(&x->status, &state->ephemeral, &g_y, EDHOC_P256);
	start(x, &g_y, &g_x);
	prk_2e = state->prk;
	mix_in_product(x, SALT_3E2M, x->static_key, &g_x);
	put_introduction(&plaintext, x);
	put_mac(&plaintext, x, MAC_2, &state->own_connection);
	send_masked(x, &prk_2e, g_y.bytes, SPLIT_P256_BYTES, &plaintext);
	extend_transcript(x, &plaintext, &x->own, NULL);
	state->stage = 3;
}

static void take_message_2(exchange *x, public_key *g_y, reader *message)
{
	handshake *state = x->state;
	reader contents = take_last(message);
	buffer plaintext = {0};
	reader in = {0};

	take_raw(g_y->bytes, SPLIT_P256_BYTES, &contents);
	start(x, g_y, g_y);
	unmask(x, &plaintext, contents);
	in = read_buffer(&plaintext, &x->status);
	take_introduction(x, &in);
	mix_in_product(x, SALT_3E2M, &state->ephemeral, &x->peer.key);
	check_mac(x, &in, &state->prk, MAC_2, &state->peer_connection);
	extend_transcript(x, &plaintext, &x->peer, NULL);
}

static void send_message_3(exchange *x, const public_key *g_y)
{
	const digest prk_3e2m = x->state->prk;
	buffer plaintext = {0};

	mix_in_product(x, SALT_4E3M, x->static_key, g_y);
	put_identifier(&plaintext, &x->own.kid);
	put_mac(&plaintext, x, MAC_3, NULL);
	send_sealed(x, &prk_3e2m, KEY_3, NULL, &plaintext);
	extend_transcript(x, &plaintext, &x->own, NULL);
}

static void take_message_3(exchange *x, reader *message)
{
	buffer plaintext = {0};
	reader in = open_sealed(x, &plaintext, KEY_3, take_last(message));

	accept_peer(x, take_identifier(&in));
	mix_in_product(x, SALT_4E3M, &x->state->ephemeral, &x->peer.key);
	check_mac(x, &in, &x->state->prk, MAC_3, NULL);
	extend_transcript(x, &plaintext, &x->peer, NULL);
}

void classical_advance(exchange *x, reader *message)
{
	public_key g_y = {0};

	switch (x->state->stage) {
	case 2:
		take_message_2(x, &g_y, message);
		send_message_3(x, &g_y);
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
