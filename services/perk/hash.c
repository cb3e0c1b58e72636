#include "hash.h"

#include "../../src/keccak/sponge.h"

#define BLOCK_WORDS (SHAKE128_RATE / 2)

void perk_hash_start(perk_hash *hash, const uint8_t salt[PERK_SALT_BYTES])
{
	*hash = (perk_hash){.used = PERK_SALT_BYTES};
	memcpy(hash->block, salt, PERK_SALT_BYTES);
}

void perk_hash_bytes(perk_hash *hash, const uint8_t *in, size_t size)
{
	size_t used = hash->used;

	if (size == 0)
		return; /* an empty message may be a null pointer */
	while (size >= PERK_HASH_RATE - used) {
		memcpy(hash->block + used, in, PERK_HASH_RATE - used);
		keccak_xor(hash->lanes, 0, hash->block, PERK_HASH_RATE);
		KECCAK_PERMUTE(hash->lanes);
		in += PERK_HASH_RATE - used;
		size -= PERK_HASH_RATE - used;
		used = 0;
	}
	memcpy(hash->block + used, in, size);
	hash->used = used + size;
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
	hash->block[hash->used] = keccak_sha3_256.suffix;
	for (size_t i = hash->used + 1; i < PERK_HASH_RATE; i++)
		hash->block[i] = 0;
	hash->block[PERK_HASH_RATE - 1] |= 0x80;
	keccak_xor(hash->lanes, 0, hash->block, PERK_HASH_RATE);
	keccak_squeeze(out, PERK_HASH_BYTES, hash->lanes, &keccak_sha3_256);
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
