/*
 * ChaCha20-Poly1305 (RFC 8439), which OP-TEE lacks. Time depends on the sizes
 * and on whether a message is genuine.
 */
#ifndef CHACHA20_POLY1305_H
#define CHACHA20_POLY1305_H

#include <stdbool.h>

#include "../common/bytes.h"

/* `in` and `out` have `size` bytes each, which is less than 2^38 - 64. */
void chacha20_poly1305_seal(uint8_t *out, uint8_t tag[16],
			    const uint8_t key[32], const uint8_t nonce[12],
			    const uint8_t *aad, size_t aad_size,
			    const uint8_t *in, size_t size);

/* Returns whether the message is genuine, and writes `out` only then. */
bool chacha20_poly1305_open(uint8_t *out, const uint8_t tag[16],
			    const uint8_t key[32], const uint8_t nonce[12],
			    const uint8_t *aad, size_t aad_size,
			    const uint8_t *in, size_t size);

#endif
