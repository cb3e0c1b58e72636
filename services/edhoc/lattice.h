/*
 * ML-KEM-512 on plain bytes. A private key is its seed, and is expanded for
 * its one use in a handshake, which keeps handles small.
 */
#ifndef EDHOC_LATTICE_H
#define EDHOC_LATTICE_H

#include <stdbool.h>
#include <stdint.h>

#define SEED_BYTES 64
#define SHARED_BYTES 32
#define EK_BYTES 800
#define CT_BYTES 768

void lattice_public_key(uint8_t ek[EK_BYTES], const uint8_t seed[SEED_BYTES]);
bool lattice_is_key(const uint8_t ek[EK_BYTES]);
/* The key must have been checked, and the coins be fresh and random. */
void lattice_encapsulate(uint8_t shared[SHARED_BYTES], uint8_t ct[CT_BYTES],
			 const uint8_t ek[EK_BYTES], const uint8_t coins[32]);
void lattice_decapsulate(uint8_t shared[SHARED_BYTES],
			 const uint8_t seed[SEED_BYTES],
			 const uint8_t ct[CT_BYTES]);

#endif
