#include "hash.h"

#define BLOCK_WORDS (SHAKE128_RATE / 2)

void perk_hash_start(perk_hash *hash, const uint8_t salt[PERK_SALT_BYTES])
{
	*hash = (perk_hash){0};
	perk_hash_bytes(hash, salt, PERK_SALT_BYTES);
}

void perk_hash_bytes(perk_hash *hash, const uint8_t *in, size_t size)
{
	keccak_add(hash, &keccak_sha3_256, in, size);
}

void perk_hash_words(perk_hash *hash, const uint16_t *words, size_t count)
{
	uint8_t bytes[2 * PERK_N];

	for (size_t i = 0; i < count; i++) {
		bytes[2 * i] = (uint8_t)words[i];
		bytes[2 * i + 1] = (uint8_t)(words[i] >> 8);
	}
	perk_hash_bytes(hash, bytes, 2 * count);
}

void perk_hash_finish(uint8_t out[PERK_HASH_BYTES], perk_hash *hash,
		      enum perk_domain domain)
{
	const uint8_t last = (uint8_t)domain;

	perk_hash_bytes(hash, &last, 1);
	keccak_finish(out, PERK_HASH_BYTES, hash, &keccak_sha3_256);
}

void perk_hash_pair(uint8_t out[2 * PERK_HASH_BYTES],
		    const uint8_t salt[PERK_SALT_BYTES], const uint8_t *first,
		    const uint8_t *second, size_t size)
{
	uint64_t lanes[2][25];

	keccak_absorb(lanes[0], &keccak_sha3_256, salt, PERK_SALT_BYTES, first,
		      size);
	keccak_absorb(lanes[1], &keccak_sha3_256, salt, PERK_SALT_BYTES, second,
		      size);
	perk_keccak_pair(lanes[0], lanes[1]);
	keccak_read(out, lanes[0], PERK_HASH_BYTES);
	keccak_read(out + PERK_HASH_BYTES, lanes[1], PERK_HASH_BYTES);
}

static void absorb_seed(uint64_t lanes[25], const uint8_t salt[PERK_SALT_BYTES],
			const uint8_t seed[PERK_SEED_BYTES],
			enum perk_domain domain)
{
	uint8_t rest[PERK_SEED_BYTES + 1];

	memcpy(rest, seed, PERK_SEED_BYTES);
	rest[PERK_SEED_BYTES] = (uint8_t)domain;
	keccak_absorb(lanes, &keccak_shake128, salt, PERK_SALT_BYTES, rest,
		      sizeof(rest));
}

void perk_expand_seed(uint8_t *out, size_t size,
		      const uint8_t salt[PERK_SALT_BYTES],
		      const uint8_t seed[PERK_SEED_BYTES])
{
	uint64_t lanes[25];

	absorb_seed(lanes, salt, seed, PERK_DOMAIN_STREAM);
	keccak_squeeze(out, size, lanes, &keccak_shake128);
}

void perk_stream_start(perk_stream *stream, const uint8_t seed[PERK_SEED_BYTES])
{
	const uint8_t domain = PERK_DOMAIN_STREAM;

	keccak_absorb(stream->lanes, &keccak_shake128, seed, PERK_SEED_BYTES,
		      &domain, 1);
	stream->used = BLOCK_WORDS;
}

void perk_stream_start_mask(perk_stream *mask,
			    const uint8_t salt[PERK_SALT_BYTES],
			    const uint8_t seed[PERK_SEED_BYTES])
{
	absorb_seed(mask->lanes, salt, seed, PERK_DOMAIN_MASK);
	mask->used = BLOCK_WORDS;
}

void perk_stream_start_pair(perk_stream *permutation, perk_stream *mask,
			    const uint8_t salt[PERK_SALT_BYTES],
			    const uint8_t seed[PERK_SEED_BYTES])
{
	absorb_seed(permutation->lanes, salt, seed, PERK_DOMAIN_STREAM);
	absorb_seed(mask->lanes, salt, seed, PERK_DOMAIN_MASK);
	perk_keccak_pair(permutation->lanes, mask->lanes);
	permutation->used = 0;
	mask->used = 0;
}

void perk_stream_read(uint16_t *words, size_t count, perk_stream *stream)
{
	size_t used = stream->used;

	for (size_t i = 0; i < count; i++, used++) {
		if (used == BLOCK_WORDS) {
			KECCAK_PERMUTE(stream->lanes);
			used = 0;
		}
		words[i] =
			(uint16_t)(stream->lanes[used >> 2] >> 16 * (used & 3));
	}
	stream->used = used;
}

void perk_stream_skip_block(perk_stream *stream)
{
	stream->used = BLOCK_WORDS;
}
