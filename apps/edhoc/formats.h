/* The files that the commands read and write. */
#ifndef FORMATS_H
#define FORMATS_H

#include "options.h"

#define PRIVATE_KEY_MAX 64

/* Each returns the size. A credential is CBOR, raw or in hexadecimal. */
size_t read_credential(uint8_t data[EDHOC_CREDENTIAL_MAX], const char *path);
size_t read_private_key(uint8_t data[PRIVATE_KEY_MAX], const char *path);

void write_credential(struct bytes credential);

/*
 * Closes a complete handshake, and writes its OSCORE context as a line of JSON.
 * Returns a status of service.h.
 */
int write_context(edhoc_outcome *outcome, edhoc_handshake_handle handshake,
		  const char *address);

#endif
