/* SHA-3 and SHAKE (FIPS 202). Time depends on the sizes alone. */
#ifndef MLKEM_SHA3_H
#define MLKEM_SHA3_H

#include "bytes.h"

#define SHAKE128_RATE 168

typedef struct {
	uint8_t rate;	/* bytes in a block */
	uint8_t suffix; /* the domain bits and the first bit of the padding */
} sha3_mode;

extern const sha3_mode sha3_256, sha3_512, shake128, shake256;

/* Starts a sponge on the message a || b. */
void sha3_absorb(uint64_t lanes[25], const sha3_mode *mode, const uint8_t *a,
		 size_t a_size, const uint8_t *b, size_t b_size);

/* Gives the next blocks. What is left of the last one is dropped. */
void sha3_squeeze(uint8_t *out, size_t size, uint64_t lanes[25],
		  const sha3_mode *mode);

/* Hashes a || b. */
void sha3(uint8_t *out, size_t size, const sha3_mode *mode, const uint8_t *a,
	  size_t a_size, const uint8_t *b, size_t b_size);

#endif
