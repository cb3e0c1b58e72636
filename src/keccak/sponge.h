/* SHA-3 and SHAKE (FIPS 202). Time depends on the sizes alone. */
#ifndef KECCAK_SPONGE_H
#define KECCAK_SPONGE_H

#include "../common/bytes.h"

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136

typedef struct {
	uint8_t rate;	/* bytes in a block */
	uint8_t suffix; /* the domain bits and the first bit of the padding */
} keccak_mode;

extern const keccak_mode keccak_sha3_256, keccak_sha3_512;
extern const keccak_mode keccak_shake128, keccak_shake256;

/* A message that comes in pieces. It starts as zeros. */
typedef struct {
	size_t used; /* bytes of the current block: fewer than the rate */
	uint64_t lanes[25];
} keccak_sponge;

void keccak_add(keccak_sponge *sponge, const keccak_mode *mode,
		const uint8_t *in, size_t size);

/* Ends the message, and gives the first bytes. Its lanes can give more. */
void keccak_finish(uint8_t *out, size_t size, keccak_sponge *sponge,
		   const keccak_mode *mode);

/* Starts a state on the whole message a || b. */
void keccak_absorb(uint64_t lanes[25], const keccak_mode *mode,
		   const uint8_t *a, size_t a_size, const uint8_t *b,
		   size_t b_size);

/*
 * Starts SHAKE, of this rate, on seed || index. The seed is whole lanes, and
 * the index is little-endian in one or two bytes. Both fit in less than a
 * block.
 */
void keccak_start_indexed(uint64_t lanes[25], size_t rate, const uint8_t *seed,
			  size_t seed_size, size_t index, size_t index_size);

/* Gives the next blocks. What is left of the last one is dropped. */
void keccak_squeeze(uint8_t *out, size_t size, uint64_t lanes[25],
		    const keccak_mode *mode);

/* Hashes a || b. */
void keccak_hash(uint8_t *out, size_t size, const keccak_mode *mode,
		 const uint8_t *a, size_t a_size, const uint8_t *b,
		 size_t b_size);

#endif
