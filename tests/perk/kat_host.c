/*
 * Answers library.c's requests for whole operations, through kat.split. It
 * signs with the key that it made last.
 */
#include <kat.h>

#include "../../services/perk/sets.h"
#include "../support/requests.h"

static kat_session *session;
static kat_key_handle key;

static void must(kat_error error)
{
	if (error) {
		(void)fprintf(stderr, "%s\n", kat_strerror(error));
		exit(1);
	}
}

static void keygen(void)
{
	uint8_t sk[PERK_SEED_BYTES + PERK_PUBLIC_KEY_BYTES];

	if (key.id)
		must(kat_key_close(session, key));
	must(kat_keygen_with(session, &key, sk, field[1].bytes,
			     field[2].bytes));
	reply(0, 2);
	give(sk + PERK_SEED_BYTES, PERK_PUBLIC_KEY_BYTES);
	give(sk, sizeof(sk));
}

static void sign(void)
{
	uint8_t signature[PERK_SIGNATURE_BYTES];

	must(kat_sign_with(session, signature, key, BYTES(2), field[3].bytes,
			   field[3].bytes + PERK_SEED_BYTES));
	reply(0, 1);
	give(signature, sizeof(signature));
}

static void verify(void)
{
	const kat_error error =
		kat_verify(session, field[1].bytes, field[2].bytes, BYTES(3));

	if (error != KAT_ERROR_FAILED)
		must(error);
	reply(error ? kat_last_status() : 0, 0);
}

int main(void)
{
	must(kat_open_session(&session));
	while (next_request()) {
		if (asks("keygen"))
			keygen();
		else if (asks("sign"))
			sign();
		else
			verify();
	}
	kat_close_session(session);
	return 0;
}
