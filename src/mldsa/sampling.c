/* Polynomials from seeds. */
#include <split.h>

#include "../keccak/streams.h"
#include "poly.h"

/* Analysers cannot tell that a sampler's loop writes every coefficient. */
static void clear(poly *f)
{
	UNROLLED
	for (size_t i = 0; i < MLDSA_N; i++)
		f->c[i] = 0;
}

_Static_assert(KECCAK_WAYS <= 2, "the sampler looks at the first and the last");

static size_t ways_for(size_t left)
{
	return left < KECCAK_WAYS ? left : KECCAK_WAYS;
}

/* Algorithm 30, from each of the first `ways` streams. */
static void fill_uniform(poly *f, size_t ways, keccak_streams *streams)
{
	VECTOR_ALIGNED uint8_t blocks[KECCAK_WAYS * SHAKE128_RATE];
	size_t counts[KECCAK_WAYS] = {0};

	for (size_t way = 0; way < ways; way++)
		clear(&f[way]);
	while (counts[0] < MLDSA_N || counts[ways - 1] < MLDSA_N) {
		keccak_squeeze_each(blocks, SHAKE128_RATE, streams,
				    SHAKE128_RATE);
		for (size_t way = 0; way < ways; way++)
			counts[way] = mldsa_take_uniform(
				&f[way], counts[way],
				&blocks[way * SHAKE128_RATE]);
	}
}

void mldsa_sample_uniform(poly f[MLDSA_L], const uint8_t rho[32], size_t row)
{
	keccak_streams streams;

	for (size_t j = 0; j < MLDSA_L; j += KECCAK_WAYS) {
		for (size_t way = 0; way < KECCAK_WAYS; way++)
			keccak_start_indexed(&streams.lanes[25 * way],
					     SHAKE128_RATE, rho, 32,
					     (j + way) | row << 8, 2);
		fill_uniform(&f[j], ways_for(MLDSA_L - j), &streams);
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
	keccak_start_indexed(lanes, SHAKE256_RATE, seed, 64, index, 2);
	for (size_t count = 0; count < MLDSA_N;) {
		keccak_squeeze(block, sizeof(block), lanes, &keccak_shake256);
		count = take_bounded(f, count, block);
	}
	for (size_t i = 0; i < MLDSA_N; i++)
		f->c[i] = from_half_byte(f->c[i]);
}

void mldsa_sample_mask(poly f[MLDSA_L], const uint8_t seed[64], size_t kappa)
{
	VECTOR_ALIGNED uint8_t bytes[KECCAK_WAYS * MLDSA_Z_BYTES];
	keccak_streams streams;

	for (size_t j = 0; j < MLDSA_L; j += KECCAK_WAYS) {
		for (size_t way = 0; way < KECCAK_WAYS; way++)
			keccak_start_indexed(&streams.lanes[25 * way],
					     SHAKE256_RATE, seed, 64,
					     kappa + j + way, 2);
		keccak_squeeze_each(bytes, MLDSA_Z_BYTES, &streams,
				    SHAKE256_RATE);
		for (size_t way = 0; way < ways_for(MLDSA_L - j); way++)
			mldsa_decode(&f[j + way], &bytes[way * MLDSA_Z_BYTES],
				     MLDSA_Z_BITS, MLDSA_GAMMA1);
	}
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
