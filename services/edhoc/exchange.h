/*
 * One step of a handshake, and the parts that all methods build theirs from.
 * After the first error they do no harm, and the reply is dropped.
 */
#ifndef EDHOC_EXCHANGE_H
#define EDHOC_EXCHANGE_H

#include "identity.h"
#include "suite.h"

#define FINGERPRINT_BYTES 32

/* Any other stage is the number of the message that is awaited. */
enum {
	STAGE_FAILED = 0,
	STAGE_COMPLETE = 6,
};

/* What lasts from one message to the next. */
typedef struct {
	uint8_t stage;
	uint8_t method;
	uint8_t options;
	int8_t suite;
	uint8_t identified; /* `peer_connection` has arrived */
	identifier own_connection;
	identifier peer_connection;
	identifier peer_kid; /* empty while any pinned peer will do */
	uint8_t own_fingerprint[FINGERPRINT_BYTES];
	uint8_t peer_fingerprint[FINGERPRINT_BYTES];
	digest transcript; /* the latest TH */
	digest prk;	   /* the latest PRK */
	private_key ephemeral;
} handshake;

/* What lasts for one call. */
typedef struct {
	int status;
	handshake *state;
	const private_key *static_key;
	cipher_suite suite;
	party own;
	party peer;
	buffer reply;
} exchange;

/* Who the parties are (parties.c). */

/* Finds a pinned peer, which must be the expected one and not this party. */
void accept_peer(exchange *x, identifier kid);
/* Finds the same credential again, in a later step. */
void recall_peer(exchange *x);
void accept_connection(exchange *x, identifier connection);
/* Writes the connection identifier and the kid. */
void put_introduction(buffer *out, const exchange *x);
void take_introduction(exchange *x, reader *in);
/* A fingerprint ties later steps to the credential of an earlier one. */
void bind_party(exchange *x, uint8_t fingerprint[FINGERPRINT_BYTES],
		const party *who);
bool is_bound(exchange *x, const uint8_t fingerprint[FINGERPRINT_BYTES],
	      const party *who);

/* The key schedule (schedule.c). */

void set_transcript(exchange *x, const buffer *input);
/* TH = H(TH, plaintext, credential, ct). The last two may be null. */
void extend_transcript(exchange *x, const buffer *plaintext, const party *who,
		       const capsule *ct);
/* PRK = Extract(TH, shared) */
void start_keys(exchange *x, const shared_secret *shared);
/* PRK = Extract(KDF(PRK, label, TH), shared) */
void mix_in(exchange *x, uint32_t label, const shared_secret *shared);
/* Writes this party's MAC. The connection identifier may be null. */
void put_mac(buffer *out, exchange *x, uint32_t label,
	     const identifier *connection);
/* Takes the peer's MAC and the EAD that ends the plaintext, and checks both. */
void check_mac(exchange *x, reader *in, const digest *prk, uint32_t label,
	       const identifier *connection);

/* The fields of messages (fields.c). */

/* Ignores what EAD is left in a message, unless an item is critical. */
void take_ead(reader *in);
/* One byte string: a prefix and then the plaintext under KEYSTREAM_2. */
void send_masked(exchange *x, const digest *prk, const uint8_t *prefix,
		 size_t prefix_size, const buffer *plaintext);
void unmask(exchange *x, buffer *plaintext, reader masked);
/* One byte string: a KEM ciphertext, if any, and the sealed plaintext. */
void send_sealed(exchange *x, const digest *prk, uint32_t label,
		 const capsule *ct, const buffer *plaintext);
/* Returns a reader of the plaintext. */
reader open_sealed(exchange *x, buffer *plaintext, uint32_t label,
		   reader sealed);
/* Takes the byte string that ends a message. */
reader take_last(reader *message);

/* What ends classical EDHOC and IKR: message_4, if the parties use it. */
void await_confirmation(exchange *x);
void send_confirmation(exchange *x, uint32_t label);
void take_confirmation(exchange *x, reader *message, uint32_t label);

#endif
