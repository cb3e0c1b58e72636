/* The session with the TA, and its failures in words. */
#ifndef SERVICE_H
#define SERVICE_H

#include "hex.h"
#include "options.h"

/* An identifier in hexadecimal, until the end of the caller's block. */
#define ID_TEXT(id)                                                            \
	to_hex((char[2 *EDHOC_ID_MAX + 1]){0}, (id).bytes, (id).size)

struct identity {
	edhoc_identity_handle handle;
	uint32_t kind;
	size_t size;
	uint8_t credential[EDHOC_CREDENTIAL_MAX];
};

/* Opens the session on first use, so that bad input needs no TEE. */
edhoc_session *session(void);

/* Whether a call has found that the TA died, and with it every handle. */
bool is_disconnected(void);
/* Opens a new session, and loads these again. Returns as status_of() does. */
int reconnect(struct identity *identities, char *const *names, size_t count);

/* Zero, an entry's status, or a number for an error of the library. */
int status_of(edhoc_error error);
const char *explain(int status);
/* Ends the program with the cause, if there is an error. */
void check(edhoc_error error);

struct identity describe_identity(edhoc_identity_handle handle);
struct identity load_identity(const char *name);
const char *checked_name(const char *name);

bool same_id(const edhoc_identifier *a, const edhoc_identifier *b);

#endif
