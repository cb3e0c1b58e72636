/* Offers the service's API to service.py. Handles travel as their bytes. */
#include <edhoc.h>

#include "../../services/edhoc/codes.h"
#include "../support/requests.h"

/* Sets the library's errors apart from the statuses of entries. */
#define LIBRARY_ERROR 1000

#define HANDLE(kind, i) ((edhoc_##kind##_handle){handle(i)})

static edhoc_session *session;
static uint8_t bytes[EDHOC_MESSAGE_MAX];
static size_t size;

/* Every reply has these, and `bytes`. */
static union {
	edhoc_identity_handle identity;
	edhoc_handshake_handle handshake;
	edhoc_keys_handle keys;
	uint32_t number;
	bool flag;
} made;
static union {
	edhoc_progress progress;
	edhoc_outcome outcome;
} details;

static uint64_t handle(size_t i)
{
	uint64_t id = 0;

	memcpy(&id, field[i].bytes, sizeof(id));
	return id;
}

static const char *text(size_t i)
{
	field[i].bytes[field[i].size] = 0;
	return (const char *)field[i].bytes;
}

static edhoc_error provision(void)
{
	if (asks("generate_identity"))
		return edhoc_generate_identity(session, &made.identity,
					       number(1), BYTES(2), BYTES(3));
	if (asks("import_identity"))
		return edhoc_import_identity(session, &made.identity, BYTES(1),
					     BYTES(2));
	if (asks("credential"))
		return edhoc_credential(session, bytes, &size, &made.number,
					HANDLE(identity, 1));
	if (asks("store"))
		return edhoc_identity_store(session, HANDLE(identity, 1),
					    text(2));
	if (asks("load"))
		return edhoc_identity_load(session, &made.identity, text(1));
	if (asks("close_identity"))
		return edhoc_identity_close(session, HANDLE(identity, 1));
	if (asks("pin"))
		return edhoc_pin(session, BYTES(1));
	if (asks("unpin"))
		return edhoc_unpin(session, number(1), BYTES(2));
	if (asks("list_pinned"))
		return edhoc_list_pinned(session, &made.number, bytes, &size,
					 number(1));
	if (asks("lock"))
		return edhoc_lock(session);
	if (asks("is_locked"))
		return edhoc_is_locked(session, &made.flag);
#ifdef SCRIPTED
	if (asks("script"))
		return edhoc_script(session, field[1].bytes);
	if (asks("offer_suite_6")) {
		size = 37;
		return edhoc_offer_suite_6(session, bytes);
	}
#endif
	abort();
}

static edhoc_error serve(void)
{
	if (asks("initiate"))
		return edhoc_initiate(session, &made.handshake, bytes, &size,
				      HANDLE(identity, 1), number(2),
				      (const int8_t *)field[3].bytes,
				      field[3].size, number(4), BYTES(5),
				      BYTES(6));
	if (asks("respond"))
		return edhoc_respond(session, &made.handshake, bytes, &size,
				     HANDLE(identity, 1), number(2), BYTES(3),
				     BYTES(4));
	if (asks("advance"))
		return edhoc_advance(session, HANDLE(handshake, 1), bytes,
				     &size, &details.progress,
				     HANDLE(identity, 2), BYTES(3));
	if (asks("finish"))
		return edhoc_finish(session, &made.keys, &details.outcome,
				    HANDLE(handshake, 1));
	if (asks("export")) {
		size = number(4);
		return edhoc_export_secret(session, bytes, size,
					   HANDLE(keys, 1), number(2),
					   BYTES(3));
	}
	if (asks("update"))
		return edhoc_update_keys(session, HANDLE(keys, 1), BYTES(2));
	if (asks("refusal"))
		return edhoc_refusal(NULL, bytes, &size, (int32_t)number(1),
				     number(2));
	if (asks("close_handshake"))
		return edhoc_handshake_close(session, HANDLE(handshake, 1));
	if (asks("close_keys"))
		return edhoc_keys_close(session, HANDLE(keys, 1));
	return provision();
}

int main(void)
{
	if (edhoc_open_session(&session))
		return 1;
	while (next_request()) {
		edhoc_error error = EDHOC_OK;

		size = 0;
		memset(&made, 0, sizeof(made));
		memset(&details, 0, sizeof(details));
		error = serve();
		if (error == EDHOC_ERROR_FAILED)
			reply(edhoc_last_status(), 3);
		else
			reply(error ? LIBRARY_ERROR + (int)error : 0, 3);
		give(&made, sizeof(made));
		give(bytes, size);
		give(&details, sizeof(details));
		if (fflush(stdout))
			return 1;
	}
	edhoc_close_session(session);
	return 0;
}
