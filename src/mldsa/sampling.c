/* Polynomials from seeds. */
#include <split.h>

#include "poly.h"

/* Analysers cannot tell that a sampler's loop writes every coefficient. */
static void clear(poly *f)
{
	UNROLLED
	for (size_t i = 0; i < MLDSA_N; i++)
		f->c[i] = 0;
}

static void absorb_indexed(uint64_t lanes[25], const uint8_t seed[64],
			   size_t index)
{
	const uint8_t little_endian[2] = {(uint8_t)index,
					  (uint8_t)(index >> 8)};

	keccak_absorb(lanes, &keccak_shake256, seed, 64, little_endian, 2);
}

void mldsa_sample_uniform(poly *f, const uint8_t rho[32], size_t row,
			  size_t column)
{
	const uint8_t position[2] = {(uint8_t)column, (uint8_t)row};
	uint8_t block[SHAKE128_RATE];
	uint64_t lanes[25];

	clear(f);
	keccak_absorb(lanes, &keccak_shake128, rho, 32, position, 2);
	for (size_t count = 0; count < MLDSA_N;) {
		keccak_squeeze(block, sizeof(block), lanes, &keccak_shake128);
		count = mldsa_take_uniform(f, count, block);
	}
}

/* Algorithm 15 keeps half a byte if it is below this. */
#define CANDIDATES (MLDSA_ETA == 2 ? 15 : 9)

static inline int32_t from_half_byte(int32_t b)
{
	/* Below 15, 13 b / 64 is b / 5. */
	return MLDSA_ETA == 2 ? 2 - b + 5 * (13 * b >> 6) : 4 - b;
}

/* Appends the halves of bytes that are kept. Returns the new count. */
static size_t take_bounded(poly *f, size_t count,
			   const uint8_t block[SHAKE256_RATE])
{
	VECTOR_ALIGNED uint8_t dropped[SHAKE256_RATE];

	/* A half that is too large carries into bit 4 of its sum. */
	for (size_t i = 0; i < SHAKE256_RATE; i++)
		dropped[i] =
			(uint8_t)((((block[i] & 15) + 16 - CANDIDATES) >> 4) |
				  (((block[i] >> 4) + 16 - CANDIDATES) & 16));
	SPLIT_DECLASSIFY(
		dropped, sizeof(dropped),
		"the candidates that are dropped are independent of the rest");
	for (size_t i = 0; i < SHAKE256_RATE && count < MLDSA_N; i++) {
		if (!(dropped[i] & 1))
			f->c[count++] = block[i] & 15;
		if (!(dropped[i] & 16) && count < MLDSA_N)
			f->c[count++] = block[i] >> 4;
	}
	return count;
}

void mldsa_sample_bounded(poly *f, const uint8_t seed[64], size_t index)
{
	VECTOR_ALIGNED uint8_t block[SHAKE256_RATE];
	uint64_t lanes[25];

	clear(f);
	absorb_indexed(lanes, seed, index);
	for (size_t count = 0; count < MLDSA_N;) {
		keccak_squeeze(block, sizeof(block), lanes, &keccak_shake256);
		count = take_bounded(f, count, block);
	}
	for (size_t i = 0; i < MLDSA_N; i++)
		f->c[i] = from_half_byte(f->c[i]);
}

void mldsa_sample_mask(poly *f, const uint8_t seed[64], size_t index)
{
	uint8_t bytes[MLDSA_Z_BYTES];
	uint64_t lanes[25];

	absorb_indexed(lanes, seed, index);
	keccak_squeeze(bytes, sizeof(bytes), lanes, &keccak_shake256);
	mldsa_decode(f, bytes, MLDSA_Z_BITS, MLDSA_GAMMA1);
}

void mldsa_sample_in_ball(poly *f,
			  const uint8_t commitment[MLDSA_COMMITMENT_BYTES])
{
	uint8_t block[SHAKE256_RATE];
	uint64_t lanes[25];
	uint64_t signs = 0;
	size_t at = 8;

	clear(f);
	keccak_absorb(lanes, &keccak_shake256, commitment,
		      MLDSA_COMMITMENT_BYTES, commitment, 0);
	keccak_squeeze(block, sizeof(block), lanes, &keccak_shake256);
	for (size_t i = 0; i < 8; i++)
		signs |= (uint64_t)block[i] << 8 * i;
	for (size_t i = MLDSA_N - MLDSA_TAU; i < MLDSA_N; at++) {
		if (at >= sizeof(block)) {
			keccak_squeeze(block, sizeof(block), lanes,
				       &keccak_shake256);
			at = 0;
		}

		const size_t j = block[at];

		if (j <= i) {
			f->c[i++] = f->c[j];
			f->c[j] = 1 - 2 * (int32_t)(signs & 1);
			signs >>= 1;
		}
	}
}
