/* Answers requests through mlkem768, holding one handle of each kind. */
#include <mlkem768.h>

#include "../support/requests.h"

#define EK_BYTES 1184
#define C_BYTES 1088

/* The fields of a set-up request: aead, info, psk, psk_id. */
#define OPTIONS (uint16_t)number(1), BYTES(2), BYTES(3), BYTES(4)

static mlkem768_session *s;
static mlkem768_key_handle key;
static mlkem768_peer_handle peer;
static mlkem768_secret_handle secret;
static mlkem768_sender_handle sender;
static mlkem768_recipient_handle recipient;
static uint8_t first[EK_BYTES];
static uint8_t second[FIELD_BYTES_MAX];

/* An entry's own status, or 1000 and the library's error. */
static void answer(mlkem768_error error, size_t first_size, size_t second_size)
{
	if (error == MLKEM768_ERROR_FAILED)
		reply(mlkem768_last_status(), 0);
	else if (error)
		reply(1000 + (int)error, 0);
	else
		reply(0, (first_size != 0) + (second_size != 0));
	if (!error && first_size)
		give(first, first_size);
	if (!error && second_size)
		give(second, second_size);
}

static bool answer_keys(void)
{
	if (asks("import_key"))
		answer(mlkem768_import_key(s, &key, field[1].bytes), 0, 0);
	else if (asks("import_peer"))
		answer(mlkem768_import_peer(s, &peer, field[1].bytes), 0, 0);
	else if (asks("encaps"))
		answer(mlkem768_encaps(s, &secret, first, peer), C_BYTES, 0);
	else if (asks("decaps"))
		answer(mlkem768_decaps(s, &secret, key, field[1].bytes), 0, 0);
	else if (asks("confirm"))
		answer(mlkem768_confirm(s, first, secret, BYTES(1)), 32, 0);
	else if (asks("pin"))
		answer(mlkem768_pin(s, BYTES(1), field[2].bytes), 0, 0);
	else if (asks("unpin"))
		answer(mlkem768_unpin(s, BYTES(1)), 0, 0);
	else if (asks("find_pinned"))
		answer(mlkem768_find_pinned(s, &peer, BYTES(1)), 0, 0);
	else if (asks("peer_public_key"))
		answer(mlkem768_peer_public_key(s, first, peer), EK_BYTES, 0);
	else if (asks("lock"))
		answer(mlkem768_lock(s), 0, 0);
	else
		return false;
	return true;
}

static void answer_hpke(void)
{
	if (asks("setup_sender"))
		answer(mlkem768_setup_sender(s, &sender, first, peer, OPTIONS),
		       C_BYTES, 0);
	else if (asks("setup_recipient"))
		answer(mlkem768_setup_recipient(s, &recipient, field[5].bytes,
						key, OPTIONS),
		       0, 0);
	else if (asks("seal_first"))
		answer(mlkem768_seal_first(s, &sender, first, peer, OPTIONS,
					   second, BYTES(5), BYTES(6)),
		       C_BYTES, field[6].size + 16);
	else if (asks("open_first"))
		answer(mlkem768_open_first(s, &recipient, field[5].bytes, key,
					   OPTIONS, second, BYTES(6),
					   BYTES(7) - 16),
		       0, field[7].size - 16);
	else if (asks("seal"))
		answer(mlkem768_seal(s, sender, second, BYTES(1), BYTES(2)), 0,
		       field[2].size + 16);
	else if (asks("seal_as_recipient"))
		answer(mlkem768_seal(s, (mlkem768_sender_handle){recipient.id},
				     second, BYTES(1), BYTES(2)),
		       0, field[2].size + 16);
	else if (asks("open"))
		answer(mlkem768_open(s, recipient, second, BYTES(1),
				     BYTES(2) - 16),
		       0, field[2].size - 16);
	else if (asks("sender_export"))
		answer(mlkem768_sender_export(s, sender, second, number(1),
					      BYTES(2)),
		       0, number(1));
	else if (asks("recipient_export"))
		answer(mlkem768_recipient_export(s, recipient, second,
						 number(1), BYTES(2)),
		       0, number(1));
	else
		abort();
}

int main(void)
{
	if (mlkem768_open_session(&s))
		return 1;
	while (next_request())
		if (!answer_keys())
			answer_hpke();
	mlkem768_close_session(s);
	return 0;
}
