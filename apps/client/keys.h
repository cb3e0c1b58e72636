/* ML-KEM's key files (RFC 9935). A bad one ends the program. */
#ifndef KEYS_H
#define KEYS_H

#include "client.h"

void read_public_key(const char *path, uint8_t ek[MLKEM_PUBLIC_KEY_BYTES]);
void read_private_key(const char *path, uint8_t seed[MLKEM_SEED_BYTES]);
void write_public_key(const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], bool der);

#endif
