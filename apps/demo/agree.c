/*
 * Agrees on two secrets with a peer at the other end of its standard streams,
 * one in each direction. Neither secret leaves the TA: tags show that they
 * match.
 */
#include <mlkem768.h>
#include <stdio.h>
#include <stdlib.h>

#define PUBLIC_KEY_BYTES 1184
#define CIPHERTEXT_BYTES 1088
#define TAG_BYTES 32

static void check(mlkem768_error error)
{
	if (error) {
		fprintf(stderr, "agree: %s\n", mlkem768_strerror(error));
		exit(1);
	}
}

static void send(const uint8_t *bytes, size_t size)
{
	if (!fwrite(bytes, size, 1, stdout) || fflush(stdout))
		exit(1);
}

static void receive(uint8_t *bytes, size_t size)
{
	if (!fread(bytes, size, 1, stdin))
		exit(1);
}

static void send_tag(mlkem768_session *session, mlkem768_secret_handle secret)
{
	static const uint8_t label[] = {'d', 'e', 'm', 'o'};
	uint8_t tag[TAG_BYTES];

	check(mlkem768_confirm(session, tag, secret, label, sizeof(label)));
	send(tag, sizeof(tag));
}

int main(void)
{
	mlkem768_session *session = NULL;
	mlkem768_key_handle key;
	mlkem768_peer_handle peer;
	mlkem768_secret_handle secret;
	uint8_t public_key[PUBLIC_KEY_BYTES];
	uint8_t ciphertext[CIPHERTEXT_BYTES];

	check(mlkem768_open_session(&session));

	/* The peer encapsulates to a key that is made in the TA. */
	check(mlkem768_keygen(session, &key, public_key));
	send(public_key, sizeof(public_key));
	receive(ciphertext, sizeof(ciphertext));
	check(mlkem768_decaps(session, &secret, key, ciphertext));
	send_tag(session, secret);

	/* The TA encapsulates to the peer's key. */
	receive(public_key, sizeof(public_key));
	check(mlkem768_import_peer(session, &peer, public_key));
	check(mlkem768_encaps(session, &secret, ciphertext, peer));
	send(ciphertext, sizeof(ciphertext));
	send_tag(session, secret);

	mlkem768_close_session(session);
	return 0;
}
