/* SHA3-256 and SHAKE128 as PERK uses them. Time depends on the sizes alone. */
#ifndef PERK_HASH_H
#define PERK_HASH_H

#include "backend.h"

/* The byte that ends each input. */
enum perk_domain {
	PERK_DOMAIN_COMMITMENT,
	PERK_DOMAIN_H1,
	PERK_DOMAIN_H2,
	PERK_DOMAIN_TREE,
	PERK_DOMAIN_STREAM,
	PERK_DOMAIN_MASK,
};

#define PERK_HASH_RATE 136

/* SHA3-256 of an input that comes in pieces. */
typedef struct {
	size_t used; /* bytes of `block` */
	uint64_t lanes[25];
	uint8_t block[PERK_HASH_RATE];
} perk_hash;

/* SHAKE128, read as little-endian words of two bytes. */
typedef struct {
	size_t used; /* words of the current block */
	uint64_t lanes[25];
} perk_stream;

void perk_hash_start(perk_hash *hash, const uint8_t salt[PERK_SALT_BYTES]);
void perk_hash_bytes(perk_hash *hash, const uint8_t *in, size_t size);

/* Adds at most PERK_N words. */
void perk_hash_words(perk_hash *hash, const uint16_t *words, size_t count);
void perk_hash_finish(uint8_t out[PERK_HASH_BYTES], perk_hash *hash,
		      enum perk_domain domain);

/* The hashes of salt || first and salt || second, each within one block. */
void perk_hash_pair(uint8_t out[2 * PERK_HASH_BYTES],
		    const uint8_t salt[PERK_SALT_BYTES], const uint8_t *first,
		    const uint8_t *second, size_t size);

/* The first bytes of the stream of salt || seed. */
void perk_expand_seed(uint8_t *out, size_t size,
		      const uint8_t salt[PERK_SALT_BYTES],
		      const uint8_t seed[PERK_SEED_BYTES]);

/* The stream of a seed with no salt. */
void perk_stream_start(perk_stream *stream,
		       const uint8_t seed[PERK_SEED_BYTES]);

/* The stream for a party's mask. */
void perk_stream_start_mask(perk_stream *mask,
			    const uint8_t salt[PERK_SALT_BYTES],
			    const uint8_t seed[PERK_SEED_BYTES]);

/* That and the stream for its permutation, both at once. */
void perk_stream_start_pair(perk_stream *permutation, perk_stream *mask,
			    const uint8_t salt[PERK_SALT_BYTES],
			    const uint8_t seed[PERK_SEED_BYTES]);

void perk_stream_read(uint16_t *words, size_t count, perk_stream *stream);

/* Drops what is left of the current block. */
void perk_stream_skip_block(perk_stream *stream);

#endif
