/* What the parts of the command-line client share. See docs/client.md. */
#ifndef CLIENT_H
#define CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../../src/mlkem/params.h"
#include "files.h"

#define PASTE_(a, b, c) a##b##c
#define PASTE(a, b, c) PASTE_(a, b, c)
#define TEXT_(words) #words
#define TEXT(words) TEXT_(words)

/* The client is built once for each service: API(keygen) is mlkem768_keygen. */
#define API(name) PASTE(mlkem, MLKEM_SET, _##name)
#define CONSTANT(name) PASTE(MLKEM, MLKEM_SET, _##name)
#define PROGRAM "mlkem" TEXT(MLKEM_SET) "-client"

/* pem.c */

/* Decodes, in place, the block with this label; DER is left as it is. */
size_t pem_to_der(const char *name, const char *label, uint8_t *data,
		  size_t size);
void write_pem(const char *label, struct bytes der);

/* keys.c: the formats of RFC 9935 */

void read_public_key(const char *path, uint8_t ek[MLKEM_PUBLIC_KEY_BYTES]);
void read_private_key(const char *path, uint8_t seed[MLKEM_SEED_BYTES]);
void write_public_key(const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], bool der);

#endif
