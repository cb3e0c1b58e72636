/*
 * With an argument it stores a key, pins that key's public half, and locks.
 * Without one it prints what is left of them. The first release builds it too.
 */
#include <mlkem768.h>
#include <stdio.h>
#include <string.h>

static const uint8_t seed[64] = {1, 2, 3, [63] = 4};
static const uint8_t name[] = "peer";

static int provision(mlkem768_session *session)
{
	mlkem768_key_handle key = {0};
	uint8_t ek[1184];

	return mlkem768_import_key(session, &key, seed) ||
	       mlkem768_public_key(session, ek, key) ||
	       mlkem768_key_store(session, key, "k") ||
	       mlkem768_pin(session, name, 4, ek) || mlkem768_lock(session);
}

/* A secret for the pinned key is the one that the stored key finds. */
static int agree(mlkem768_session *session)
{
	mlkem768_key_handle key = {0};
	mlkem768_peer_handle peer = {0};
	mlkem768_secret_handle sent = {0};
	mlkem768_secret_handle found = {0};
	uint8_t c[1088];
	uint8_t tags[2][32];

	return !(mlkem768_key_load(session, &key, "k") ||
		 mlkem768_find_pinned(session, &peer, name, 4) ||
		 mlkem768_encaps(session, &sent, c, peer) ||
		 mlkem768_decaps(session, &found, key, c) ||
		 mlkem768_confirm(session, tags[0], sent, name, 4) ||
		 mlkem768_confirm(session, tags[1], found, name, 4) ||
		 memcmp(tags[0], tags[1], sizeof(tags[0])) != 0);
}

int main(int argc, char **argv)
{
	mlkem768_session *session = NULL;
	bool locked = false;

	(void)argv;
	if (mlkem768_open_session(&session) ||
	    (argc > 1 && provision(session)) ||
	    mlkem768_is_locked(session, &locked))
		return 1;
	printf("%slocked %sagreed\n", locked ? "" : "un",
	       agree(session) ? "" : "dis");
	mlkem768_close_session(session);
	return 0;
}
