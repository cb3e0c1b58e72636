/* Answers library.c's requests about the scheme, through the TA of dsa.split.
 */
#include <dsa.h>

#include "../../src/mldsa/mldsa.h"
#include "../support/requests.h"

static dsa_session *s;
static dsa_key_handle key;
static uint8_t out[2][MLDSA_EXPANDED_KEY_BYTES + MLDSA_SIGNATURE_BYTES];

static void must(dsa_error error)
{
	if (error) {
		(void)fprintf(stderr, "%s\n", dsa_strerror(error));
		exit(1);
	}
}

static int status_of(dsa_error error)
{
	if (error == DSA_ERROR_FAILED)
		return dsa_last_status();
	must(error);
	return 0;
}

static void hash_message(void)
{
	const size_t step = number(4);
	dsa_mldsa_mu_state state;

	must(dsa_hash_public_key(NULL, out[1], field[1].bytes));
	if (!step) {
		must(dsa_mu(NULL, out[0], out[1], BYTES(2), BYTES(3)));
		return;
	}
	must(dsa_mu_start(NULL, &state, out[1], BYTES(2)));
	for (size_t at = 0; at < field[3].size; at += step) {
		const size_t left = field[3].size - at;

		must(dsa_mu_add(NULL, &state, &field[3].bytes[at],
				left < step ? left : step));
	}
	must(dsa_mu_finish(NULL, out[0], &state));
}

static void use_key(void)
{
	must(dsa_import_key(s, &key, field[1].bytes));
	if (asks("keygen")) {
		must(dsa_public_key(s, out[0], key));
		must(dsa_export_key(s, out[1], key));
		reply(0, 2);
		give(out[0], MLDSA_PUBLIC_KEY_BYTES);
		give(out[1], MLDSA_EXPANDED_KEY_BYTES);
	} else if (asks("sign")) {
		/* The first call fills the cache, and the second uses it. */
		for (size_t i = 0; i < 2; i++)
			must(dsa_sign_with(s, out[i], key, field[2].bytes,
					   field[3].bytes));
		reply(memcmp(out[0], out[1], MLDSA_SIGNATURE_BYTES) != 0, 1);
		give(out[1], MLDSA_SIGNATURE_BYTES);
	}
	must(dsa_key_close(s, key));
}

/* Makes a key, stores it, and signs twice with what is loaded. */
static void sign_with_a_stored_key(void)
{
	must(dsa_keygen(s, &key, out[0]));
	must(dsa_key_store(s, key, "signer"));
	must(dsa_key_close(s, key));
	must(dsa_key_load(s, &key, "signer"));
	reply(0, 3);
	give(out[0], MLDSA_PUBLIC_KEY_BYTES);
	for (size_t i = 0; i < 2; i++) {
		must(dsa_sign(s, out[1], key, field[1].bytes));
		give(out[1], MLDSA_SIGNATURE_BYTES);
	}
}

int main(void)
{
	must(dsa_open_session(&s));
	while (next_request()) {
		if (asks("verify")) {
			reply(status_of(dsa_verify(NULL, field[1].bytes,
						   field[2].bytes,
						   field[3].bytes)),
			      0);
		} else if (asks("mu")) {
			hash_message();
			reply(0, 1);
			give(out[0], MLDSA_MU_BYTES);
		} else if (asks("stored")) {
			sign_with_a_stored_key();
		} else {
			use_key();
		}
	}
	dsa_close_session(s);
	return 0;
}
