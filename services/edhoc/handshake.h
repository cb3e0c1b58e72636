/* The entries that run a handshake. See docs/services/edhoc.md. */
#ifndef EDHOC_HANDSHAKE_H
#define EDHOC_HANDSHAKE_H

#include "exchange.h"
#include "exporter.h"

/* What the host needs to route the next message. */
typedef struct {
	uint8_t complete;   /* no message is awaited, so finish() may follow */
	uint8_t identified; /* `connection` is known */
	identifier connection; /* the peer's connection identifier */
} progress;

/*
 * Whom a handshake has authenticated, and OSCORE's identifiers. OSCORE takes
 * them only if they have at most 7 bytes.
 */
typedef struct {
	uint8_t method;
	int8_t suite;
	identifier peer_kid;
	identifier sender_id;
	identifier recipient_id;
} outcome;

/* clang-format off */

/*
 * Starts as Initiator, and gives message_1. `suites` is SUITES_I: the last is
 * selected. `peer_kid` names the only acceptable Responder; if it is empty,
 * which IKR does not allow, any pinned peer will do.
 */
SPLIT_ENTRY int initiate(
	SPLIT_NEW handshake *state,
	SPLIT_RELEASE("a message has public keys and ciphertexts")
	SPLIT_LEN(reply_size, EDHOC_MESSAGE_MAX) uint8_t *reply,
	SPLIT_OUT size_t *reply_size,
	SPLIT_HANDLE const identity *own,
	SPLIT_CHOSEN("the transcript binds the method") uint32_t method,
	SPLIT_CHOSEN("the transcript binds the suites")
	SPLIT_LEN(suite_count, EDHOC_SUITES_MAX) const int8_t *suites,
	size_t suite_count,
	SPLIT_CHOSEN("no option changes a key") uint32_t options,
	SPLIT_CHOSEN("the transcript binds the connection identifiers")
	SPLIT_LEN(connection_size, EDHOC_ID_MAX) const uint8_t *connection,
	size_t connection_size,
	SPLIT_CHOSEN("any pinned peer may be asked for")
	SPLIT_LEN(peer_kid_size, EDHOC_ID_MAX) const uint8_t *peer_kid,
	size_t peer_kid_size);

/*
 * Starts as Responder: takes message_1, and gives message_2. The identity's
 * type of key must suit the METHOD.
 */
SPLIT_ENTRY int respond(
	SPLIT_NEW handshake *state,
	SPLIT_RELEASE("a message has public keys and ciphertexts")
	SPLIT_LEN(reply_size, EDHOC_MESSAGE_MAX) uint8_t *reply,
	SPLIT_OUT size_t *reply_size,
	SPLIT_HANDLE const identity *own,
	SPLIT_CHOSEN("no option changes a key") uint32_t options,
	SPLIT_CHOSEN("the transcript binds the connection identifiers")
	SPLIT_LEN(connection_size, EDHOC_ID_MAX) const uint8_t *connection,
	size_t connection_size,
	SPLIT_CHOSEN("EDHOC assumes that the network is hostile")
	SPLIT_LEN(size, EDHOC_MESSAGE_MAX) const uint8_t *message,
	size_t size);

/*
 * Takes the next message, and gives the reply, which is empty after the last.
 * Any failure wipes the handshake; `next` is filled in even then.
 */
SPLIT_ENTRY int advance(
	SPLIT_HANDLE handshake *state,
	SPLIT_RELEASE("a message has public keys and ciphertexts")
	SPLIT_LEN(reply_size, EDHOC_MESSAGE_MAX) uint8_t *reply,
	SPLIT_OUT size_t *reply_size,
	SPLIT_OUT progress *next,
	SPLIT_HANDLE const identity *own,
	SPLIT_CHOSEN("EDHOC assumes that the network is hostile")
	SPLIT_LEN(size, EDHOC_MESSAGE_MAX) const uint8_t *message,
	size_t size);

/* Closes a handshake. Gives keys if it is complete and its peer is pinned. */
SPLIT_ENTRY int finish(
	SPLIT_NEW keys *agreed,
	SPLIT_OUT outcome *result,
	SPLIT_HANDLE handshake *state);

/* clang-format on */

#endif
