/* X25519 (RFC 7748). Time depends on no input. */
#ifndef X25519_H
#define X25519_H

#include "../common/bytes.h"

#define X25519_BYTES 32

/* A point of small order gives zeros, which the caller may need to refuse. */
void x25519(uint8_t out[X25519_BYTES], const uint8_t scalar[X25519_BYTES],
	    const uint8_t point[X25519_BYTES]);

/* The same for the base point. */
void x25519_public_key(uint8_t out[X25519_BYTES],
		       const uint8_t scalar[X25519_BYTES]);

#endif
