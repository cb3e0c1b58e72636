/* What the parts of the command-line client share. See docs/client.md. */
#ifndef CLIENT_H
#define CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../../src/mlkem/params.h"
#include "../common/cli/files.h"

#define PASTE_(a, b, c) a##b##c
#define PASTE(a, b, c) PASTE_(a, b, c)
#define TEXT_(words) #words
#define TEXT(words) TEXT_(words)

/* The client is built once for each service: API(keygen) is mlkem768_keygen. */
#define API(name) PASTE(mlkem, MLKEM_SET, _##name)
#define CONSTANT(name) PASTE(MLKEM, MLKEM_SET, _##name)
#define PROGRAM "mlkem" TEXT(MLKEM_SET) "-client"

#endif
