/*
 * Answers library.c's KEM requests through the TA of kat.split. Each operation
 * runs twice, to fill the cache and to use it, and must give the same.
 */
#include <kat.h>

#include "../../src/mlkem/params.h"
#include "../support/requests.h"

static kat_session *session;

static void must(kat_error error)
{
	if (error) {
		(void)fprintf(stderr, "%s\n", kat_strerror(error));
		exit(1);
	}
}

static bool refused(kat_error error)
{
	if (error != KAT_ERROR_FAILED) {
		must(error);
		return false;
	}
	reply(kat_last_status(), 0);
	return true;
}

static void keygen(void)
{
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];
	uint8_t dk[MLKEM_EXPANDED_KEY_BYTES];
	kat_key_handle key = {0};

	must(kat_import_key(session, &key, field[1].bytes));
	must(kat_public_key(session, ek, key));
	must(kat_export_key(session, dk, key));
	must(kat_key_close(session, key));
	reply(0, 2);
	give(ek, sizeof(ek));
	give(dk, sizeof(dk));
}

static void encaps(void)
{
	uint8_t c[2][MLKEM_CIPHERTEXT_BYTES];
	kat_mlkem_secret secret[2];
	kat_peer_handle peer = {0};

	if (refused(kat_import_peer(session, &peer, field[1].bytes)))
		return;
	for (size_t i = 0; i < 2; i++)
		must(kat_encaps_with(session, &secret[i], c[i], peer,
				     field[2].bytes));
	must(kat_peer_close(session, peer));
	reply(memcmp(c[0], c[1], sizeof(c[0])) != 0 ||
			      memcmp(secret[0].bytes, secret[1].bytes,
				     MLKEM_SECRET_BYTES) != 0
		      ? -1
		      : 0,
	      2);
	give(secret[1].bytes, MLKEM_SECRET_BYTES);
	give(c[1], sizeof(c[1]));
}

static void decaps(void)
{
	kat_mlkem_secret secret[2];
	kat_key_handle key = {0};

	if (refused(kat_import_expanded(session, &key, field[1].bytes)))
		return;
	for (size_t i = 0; i < 2; i++)
		must(kat_decaps(session, &secret[i], key, field[2].bytes));
	must(kat_key_close(session, key));
	reply(memcmp(secret[0].bytes, secret[1].bytes, MLKEM_SECRET_BYTES) != 0
		      ? -1
		      : 0,
	      1);
	give(secret[1].bytes, MLKEM_SECRET_BYTES);
}

int main(void)
{
	must(kat_open_session(&session));
	while (next_request()) {
		if (asks("keygen"))
			keygen();
		else if (asks("encaps"))
			encaps();
		else
			decaps();
	}
	kat_close_session(session);
	return 0;
}
