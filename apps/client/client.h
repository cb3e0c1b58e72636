/* What the parts of the command-line client share.
 * See docs/services/client.md. */
#ifndef CLIENT_H
#define CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../common/cli/files.h"

#define PASTE_(a, b, c) a##b##c
#define PASTE(a, b, c) PASTE_(a, b, c)
#define TEXT_(words) #words
#define TEXT(words) TEXT_(words)

/* The client is built once for each service: API(keygen) is mlkem768_keygen. */
#ifdef KEM_IDENTITY
#include <identity.h>

#define API(name) identity_##name
#define CONSTANT(name) IDENTITY_##name
#define PROGRAM "identity-client"
#define AGREED_OPTIONS "--info, --aead, --kdf or --psk"
#define OR_AN_AUTHORITY "name an authority, "
#else
#include "../../src/mlkem/params.h"

#if MLKEM_SET == 512
#include <mlkem512.h>
#elif MLKEM_SET == 768
#include <mlkem768.h>
#else
#include <mlkem1024.h>
#endif

#define API(name) PASTE(mlkem, MLKEM_SET, _##name)
#define CONSTANT(name) PASTE(MLKEM, MLKEM_SET, _##name)
#define PROGRAM "mlkem" TEXT(MLKEM_SET) "-client"
#define AGREED_OPTIONS "--info, --aead or --psk"
#define OR_AN_AUTHORITY ""
#endif

#endif
