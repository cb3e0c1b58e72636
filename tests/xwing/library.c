/* Answers requests with the unsplit source. */
/* NOLINTNEXTLINE(bugprone-suspicious-include): the tests need its MAC. */
#include "../../src/chacha/chacha20_poly1305.c"
#include "../../src/xwing/xwing.h"
#include "../support/requests.h"

static xwing_key key;
static xwing_peer peer;
static mlkem_secret secret;
static uint8_t out[FIELD_BYTES_MAX];

void mlkem_random(uint8_t *bytes, size_t size)
{
	memcpy(bytes, field[2].bytes, size);
}

static bool answer_kem(void)
{
	if (asks("keygen")) {
		xwing_import_key(&key, field[1].bytes);
		xwing_public_key(out, &key);
		reply(0, 1);
		give(out, XWING_PUBLIC_KEY_BYTES);
	} else if (asks("encaps")) {
		reply(xwing_import_peer(&peer, field[1].bytes), 2);
		xwing_encaps(&secret, out, &peer);
		give(secret.bytes, sizeof(secret));
		give(out, XWING_CIPHERTEXT_BYTES);
	} else if (asks("decaps")) {
		xwing_import_key(&key, field[1].bytes);
		xwing_decaps(&secret, &key, field[2].bytes);
		reply(0, 1);
		give(secret.bytes, sizeof(secret));
	} else {
		return false;
	}
	return true;
}

/* Section 5.2 of RFC 7748. */
static void iterate(uint32_t count)
{
	uint8_t k[X25519_BYTES] = {9};
	uint8_t u[X25519_BYTES] = {9};

	for (uint32_t i = 0; i < count; i++) {
		x25519(out, k, u);
		memcpy(u, k, sizeof(u));
		memcpy(k, out, sizeof(k));
	}
}

static void answer_parts(void)
{
	const size_t size = field[4].size;

	if (asks("seal")) {
		chacha20_poly1305_seal(out, &out[size], field[1].bytes,
				       field[2].bytes, BYTES(3), BYTES(4));
		reply(0, 1);
		give(out, size + 16);
	} else if (asks("open")) {
		reply(!chacha20_poly1305_open(out, &field[4].bytes[size - 16],
					      field[1].bytes, field[2].bytes,
					      BYTES(3), BYTES(4) - 16),
		      1);
		give(out, size - 16);
	} else if (asks("poly1305")) {
		poly1305 mac;

		memcpy(&mac, field[1].bytes, sizeof(mac));
		add_block(&mac, field[2].bytes);
		reply(0, 1);
		give(mac.sum, sizeof(mac.sum));
	} else {
		if (asks("iterate"))
			iterate(number(1));
		else
			x25519(out, field[1].bytes, field[2].bytes);
		reply(0, 1);
		give(out, X25519_BYTES);
	}
}

int main(void)
{
	while (next_request())
		if (!answer_kem())
			answer_parts();
	return 0;
}
