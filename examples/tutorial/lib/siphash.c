#include "siphash.h"

static uint64_t rotate(uint64_t word, unsigned int bits)
{
	return word << bits | word >> (64 - bits);
}

static uint64_t little_endian(const uint8_t *bytes, size_t size)
{
	uint64_t word = 0;

	for (size_t i = 0; i < size; i++)
		word |= (uint64_t)bytes[i] << (8 * i);
	return word;
}

static void mix(uint64_t v[4], unsigned int rounds)
{
	while (rounds--) {
		v[0] += v[1];
		v[2] += v[3];
		v[1] = rotate(v[1], 13) ^ v[0];
		v[3] = rotate(v[3], 16) ^ v[2];
		v[0] = rotate(v[0], 32) + v[3];
		v[2] += v[1];
		v[1] = rotate(v[1], 17) ^ v[2];
		v[3] = rotate(v[3], 21) ^ v[0];
		v[2] = rotate(v[2], 32);
	}
}

static void absorb(uint64_t v[4], uint64_t word)
{
	v[3] ^= word;
	mix(v, 2);
	v[0] ^= word;
}

void siphash_load(siphash_key *key, const uint8_t *bytes)
{
	key->words[0] = little_endian(bytes, 8);
	key->words[1] = little_endian(bytes + 8, 8);
}

void siphash(uint8_t *tag, const siphash_key *key, const uint8_t *message,
	     size_t size)
{
	/* The constants spell "somepseudorandomlygeneratedbytes". */
	uint64_t v[4] = {
		key->words[0] ^ 0x736f6d6570736575,
		key->words[1] ^ 0x646f72616e646f6d,
		key->words[0] ^ 0x6c7967656e657261,
		key->words[1] ^ 0x7465646279746573,
	};
	size_t whole = size - size % 8;

	for (size_t i = 0; i < whole; i += 8)
		absorb(v, little_endian(message + i, 8));
	absorb(v,
	       little_endian(message + whole, size % 8) | (uint64_t)size << 56);
	v[2] ^= 0xff;
	mix(v, 4);
	for (size_t i = 0; i < SIPHASH_TAG_BYTES; i++)
		tag[i] = (uint8_t)((v[0] ^ v[1] ^ v[2] ^ v[3]) >> (8 * i));
}
