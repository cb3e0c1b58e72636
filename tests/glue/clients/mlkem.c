/* Takes the shipped service through its deepest calls. */
#include <mlkem768.h>

#include "check.h"

int main(void)
{
	static uint8_t public_key[1184];
	static uint8_t enc[1088];
	static uint8_t message[64];
	static uint8_t sealed[64 + 16];
	mlkem768_session *session = NULL;
	mlkem768_recipient_handle recipient = {0};
	mlkem768_sender_handle sender = {0};
	mlkem768_secret_handle secret = {0};
	mlkem768_peer_handle peer = {0};
	mlkem768_key_handle key = {0};

	CHECK(!mlkem768_open_session(&session));
	CHECK(!mlkem768_keygen(session, &key, public_key));
	CHECK(!mlkem768_key_store(session, key, "painted"));
	CHECK(!mlkem768_key_load(session, &key, "painted"));
	CHECK(!mlkem768_pin(session, message, 1, public_key));
	CHECK(!mlkem768_find_pinned(session, &peer, message, 1));
	CHECK(!mlkem768_encaps(session, &secret, enc, peer));
	CHECK(!mlkem768_decaps(session, &secret, key, enc));
	CHECK(!mlkem768_seal_first(session, &sender, enc, peer, 2, NULL, 0,
				   NULL, 0, NULL, 0, sealed, NULL, 0, message,
				   64));
	CHECK(!mlkem768_key_load(session, &key, "painted"));
	CHECK(!mlkem768_open_first(session, &recipient, enc, key, 2, NULL, 0,
				   NULL, 0, NULL, 0, message, NULL, 0, sealed,
				   64));
	mlkem768_close_session(session);
	return 0;
}
