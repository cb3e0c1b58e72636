/* SHAKE256 (FIPS 202) and KMAC256 (SP 800-185), on inputs of any size. */
#ifndef EDHOC_SHAKE_H
#define EDHOC_SHAKE_H

#include <stddef.h>
#include <stdint.h>

#define SHAKE_BYTES 64

void shake_hash(uint8_t out[SHAKE_BYTES], const uint8_t *data, size_t size);

/* It has no customisation string, and gives less than 8 KiB. */
void kmac(uint8_t *out, size_t out_size, const uint8_t key[SHAKE_BYTES],
	  const uint8_t *data, size_t size);

#endif
