/* SipHash-2-4, a keyed hash by Aumasson and Bernstein. It has no annotation. */
#ifndef SIPHASH_H
#define SIPHASH_H

#include <stddef.h>
#include <stdint.h>

#define SIPHASH_KEY_BYTES 16
#define SIPHASH_TAG_BYTES 8

typedef struct {
	uint64_t words[2];
} siphash_key;

void siphash_load(siphash_key *key, const uint8_t *bytes);

void siphash(uint8_t *tag, const siphash_key *key, const uint8_t *message,
	     size_t size);

#endif
