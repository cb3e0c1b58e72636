#include "service.h"

#include <split_store.h>
#include <stdlib.h>
#include <string.h>

#include "../common/cli/command_line.h"

#define LIBRARY_ERROR 1000 /* above every status of an entry */

static edhoc_session *opened;
static bool disconnected;

static void close_session(void)
{
	edhoc_close_session(opened);
}

edhoc_session *session(void)
{
	if (!opened && !disconnected) {
		check(edhoc_open_session(&opened));
		atexit(close_session);
	}
	return opened;
}

int status_of(edhoc_error error)
{
	if (error == EDHOC_ERROR_DEAD)
		disconnected = true;
	if (error == EDHOC_ERROR_FAILED)
		return edhoc_last_status();
	return error ? LIBRARY_ERROR + (int)error : 0;
}

const char *explain(int status)
{
	switch (status) {
	case EDHOC_LOCKED:
		return "the service is locked: pins cannot change, and keys "
		       "cannot be imported";
	case EDHOC_BAD_CREDENTIAL:
		return "the credential is not a whole CWT claims set with a "
		       "kid "
		       "and a P-256 or ML-KEM-512 key";
	case EDHOC_BAD_KEY:
		return "a public key is invalid";
	case EDHOC_MALFORMED:
		return "the message is malformed, or has another --framing";
	case EDHOC_TOO_LONG:
		return "the message is too long, or the peer's connection "
		       "identifier is for OSCORE";
	case EDHOC_WRONG_METHOD:
		return "no identity suits the method";
	case EDHOC_WRONG_SUITE:
		return "the cipher suite is not supported, or not the best one "
		       "on offer";
	case EDHOC_CRITICAL_EAD:
		return "the message has a critical EAD item";
	case EDHOC_SAME_CONNECTION_ID:
		return "both sides chose the same connection identifier";
	case EDHOC_UNKNOWN_PEER:
		return "the peer's credential is not pinned";
	case EDHOC_WRONG_PEER:
		return "the peer is not the one that was asked for, or has our "
		       "own key";
	case EDHOC_FORGED:
		return "the message is damaged or forged, or a pinned "
		       "credential is not the peer's";
	case EDHOC_OUT_OF_ORDER:
		return "no handshake awaits this message";
	case EDHOC_PEER_REFUSED:
		return "the peer ended the handshake";
	case SPLIT_STORE_EXISTS:
		return "a credential of this kind and kid is already pinned";
	case SPLIT_STORE_CORRUPT:
	case SPLIT_STORE_UNAVAILABLE:
		return "secure storage is damaged, full or unavailable";
	case LIBRARY_ERROR + EDHOC_ERROR_DENIED:
		return "only root may pin, unpin, lock and reset";
	default:
		return status > LIBRARY_ERROR
			       ? edhoc_strerror(status - LIBRARY_ERROR)
			       : "the TA failed";
	}
}

void check(edhoc_error error)
{
	int status = status_of(error);
	bool ours = status == EDHOC_BAD_CREDENTIAL || status == EDHOC_BAD_KEY;

	if (status)
		fail(ours ? BAD_INPUT : FAILED, "%s", explain(status));
}

const char *checked_name(const char *name)
{
	check_name(name, EDHOC_NAME_MAX);
	return name;
}

struct identity describe_identity(edhoc_identity_handle handle)
{
	struct identity own = {.handle = handle};

	check(edhoc_credential(session(), own.credential, &own.size, &own.kind,
			       handle));
	return own;
}

struct identity load_identity(const char *name)
{
	edhoc_identity_handle handle = {0};
	edhoc_error error = EDHOC_OK;

	checked_name(name);
	error = edhoc_identity_load(session(), &handle, name);
	if (error == EDHOC_ERROR_NOT_FOUND)
		fail(FAILED, "this user has no identity named `%s`", name);
	check(error);
	return describe_identity(handle);
}

bool is_disconnected(void)
{
	return disconnected;
}

int reconnect(struct identity *identities, char *const *names, size_t count)
{
	int status = 0;

	edhoc_close_session(opened);
	status = status_of(edhoc_open_session(&opened));
	for (size_t i = 0; !status && i < count; i++) {
		struct identity own = {0};

		status = status_of(
			edhoc_identity_load(opened, &own.handle, names[i]));
		if (!status)
			status = status_of(edhoc_credential(
				opened, own.credential, &own.size, &own.kind,
				own.handle));
		/* One of another kind has been stored under its name. */
		if (!status && own.kind != identities[i].kind)
			status = status_of(EDHOC_ERROR_NOT_FOUND);
		if (!status)
			identities[i] = own;
	}
	disconnected = status != 0;
	return status;
}

bool same_id(const edhoc_identifier *a, const edhoc_identifier *b)
{
	return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}
