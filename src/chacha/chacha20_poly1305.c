#include "chacha20_poly1305.h"

#include <split.h>

static inline uint32_t load_word(const uint8_t in[4])
{
	return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 |
	       (uint32_t)in[3] << 24;
}

static inline void store_word(uint8_t out[4], uint32_t word)
{
	UNROLLED
	for (size_t i = 0; i < 4; i++)
		out[i] = (uint8_t)(word >> 8 * i);
}

static inline void mix(uint32_t *sum, uint32_t addend, uint32_t *rotated,
		       unsigned bits)
{
	*sum += addend;
	*rotated ^= *sum;
	*rotated = *rotated << bits | *rotated >> (32 - bits);
}

/* Section 2.1, on each column if `skew` is 0, and on each diagonal if it is 1.
 */
static inline void quarter_rounds(uint32_t x[16], size_t skew)
{
	UNROLLED
	for (size_t i = 0; i < 4; i++) {
		uint32_t *a = &x[i];
		uint32_t *b = &x[4 + ((i + skew) & 3)];
		uint32_t *c = &x[8 + ((i + 2 * skew) & 3)];
		uint32_t *d = &x[12 + ((i + 3 * skew) & 3)];

		mix(a, *b, d, 16);
		mix(c, *d, b, 12);
		mix(a, *b, d, 8);
		mix(c, *d, b, 7);
	}
}

/* Section 2.3. */
static void make_block(uint8_t out[64], const uint8_t key[32], uint32_t counter,
		       const uint8_t nonce[12])
{
	uint32_t first[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
	uint32_t x[16];

	for (size_t i = 0; i < 8; i++)
		first[4 + i] = load_word(&key[4 * i]);
	first[12] = counter;
	for (size_t i = 0; i < 3; i++)
		first[13 + i] = load_word(&nonce[4 * i]);
	for (size_t i = 0; i < 16; i++)
		x[i] = first[i];
	for (size_t round = 0; round < 20; round += 2) {
		quarter_rounds(x, 0);
		quarter_rounds(x, 1);
	}
	for (size_t i = 0; i < 16; i++)
		store_word(&out[4 * i], x[i] + first[i]);
}

/* Section 2.4, from block 1. */
static void encrypt(uint8_t *out, const uint8_t key[32],
		    const uint8_t nonce[12], const uint8_t *in, size_t size)
{
	uint8_t stream[64];
	uint32_t counter = 1;

	for (size_t at = 0; at < size; at += sizeof(stream)) {
		make_block(stream, key, counter++, nonce);
		for (size_t i = 0; i < sizeof(stream) && at + i < size; i++)
			out[at + i] = in[at + i] ^ stream[i];
	}
}

/* Numbers are words of 32 bits. The sum is not fully reduced: its top is <= 4.
 */
typedef struct {
	uint32_t r[4];
	uint32_t sum[5];
} poly1305;

/* Section 2.5: adds a whole block, and multiplies by r. */
static void add_block(poly1305 *mac, const uint8_t block[16])
{
	uint32_t h[5];
	uint64_t carry = 0;

	UNROLLED
	for (size_t i = 0; i < 4; i++) {
		carry += (uint64_t)mac->sum[i] + load_word(&block[4 * i]);
		h[i] = (uint32_t)carry;
		carry >>= 32;
	}
	h[4] = mac->sum[4] + (uint32_t)carry + 1;

	/*
	 * 2^128 is 5/4. Clamping makes r[1] to r[3] multiples of 4, and all of
	 * r less than 2^28, so that no column overflows.
	 */
	carry = 0;
	UNROLLED
	for (size_t column = 0; column < 4; column++) {
		UNROLLED
		for (size_t j = 0; j < 4; j++)
			if (j <= column)
				carry += (uint64_t)h[column - j] * mac->r[j];
			else
				carry += (uint64_t)h[4 + column - j] *
					 (5 * (mac->r[j] >> 2));
		if (column > 0)
			carry += (uint64_t)h[4] * (5 * (mac->r[column] >> 2));
		mac->sum[column] = (uint32_t)carry;
		carry >>= 32;
	}
	carry += (uint64_t)h[4] * mac->r[0];

	/* 2^130 is 5. */
	mac->sum[4] = (uint32_t)carry & 3;
	carry = 5 * (carry >> 2);
	UNROLLED
	for (size_t i = 0; i < 5; i++) {
		carry += mac->sum[i];
		mac->sum[i] = (uint32_t)carry;
		carry >>= 32;
	}
}

/* The last block is filled with zeros. */
static void add_padded(poly1305 *mac, const uint8_t *data, size_t size)
{
	uint8_t last[16] = {0};
	size_t at = 0;

	for (; size - at >= 16; at += 16)
		add_block(mac, &data[at]);
	if (at == size)
		return;
	for (size_t i = 0; i < 16 && at + i < size; i++)
		last[i] = data[at + i];
	add_block(mac, last);
}

/* Section 2.8. */
static void authenticate(uint8_t tag[16], const uint8_t key[32],
			 const uint8_t nonce[12], const uint8_t *aad,
			 size_t aad_size, const uint8_t *text, size_t size)
{
	uint8_t one_time_key[64];
	uint8_t sizes[16];
	poly1305 mac = {0};
	uint64_t carry = 5;

	make_block(one_time_key, key, 0, nonce);
	for (size_t i = 0; i < 4; i++)
		mac.r[i] = load_word(&one_time_key[4 * i]) &
			   (i ? 0x0ffffffc : 0x0fffffff);
	for (size_t i = 0; i < 2; i++) {
		store_word(&sizes[4 * i],
			   (uint32_t)((uint64_t)aad_size >> 32 * i));
		store_word(&sizes[8 + 4 * i],
			   (uint32_t)((uint64_t)size >> 32 * i));
	}
	add_padded(&mac, aad, aad_size);
	add_padded(&mac, text, size);
	add_block(&mac, sizes);

	/* If the sum and 5 reach 2^130, the prime comes off, which here adds 5.
	 */
	for (size_t i = 0; i < 4; i++)
		carry = (carry + mac.sum[i]) >> 32;
	carry = 5 * ((carry + mac.sum[4]) >> 2);
	for (size_t i = 0; i < 4; i++) {
		carry += (uint64_t)mac.sum[i] +
			 load_word(&one_time_key[16 + 4 * i]);
		store_word(&tag[4 * i], (uint32_t)carry);
		carry >>= 32;
	}
}

void chacha20_poly1305_seal(uint8_t *out, uint8_t tag[16],
			    const uint8_t key[32], const uint8_t nonce[12],
			    const uint8_t *aad, size_t aad_size,
			    const uint8_t *in, size_t size)
{
	encrypt(out, key, nonce, in, size);
	authenticate(tag, key, nonce, aad, aad_size, out, size);
}

bool chacha20_poly1305_open(uint8_t *out, const uint8_t tag[16],
			    const uint8_t key[32], const uint8_t nonce[12],
			    const uint8_t *aad, size_t aad_size,
			    const uint8_t *in, size_t size)
{
	uint8_t expected[16];
	uint32_t difference = 0;
	bool is_genuine = false;

	authenticate(expected, key, nonce, aad, aad_size, in, size);
	for (size_t i = 0; i < sizeof(expected); i++)
		difference |= (uint32_t)(expected[i] ^ tag[i]);
	is_genuine = (value_barrier(difference) - 1) >> 31;
	SPLIT_DECLASSIFY(&is_genuine, sizeof(is_genuine),
			 "an AEAD tells whether a message is genuine");
	if (is_genuine)
		encrypt(out, key, nonce, in, size);
	return is_genuine;
}
