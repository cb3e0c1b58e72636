#include "pke.h"

#ifdef MLKEM_NEON
#include "../keccak/streams.h"

_Static_assert(KECCAK_WAYS <= 2, "the samplers look at the first and the last");

static inline void clear_poly(poly *f)
{
	UNROLLED_FULLY
	for (size_t i = 0; i < MLKEM_N / 8; i++)
		f->v[i] = (vector16){0};
}

/* Algorithm 7, SampleNTT, from each of the first `ways` streams. */
static void sample_uniform(poly *const f[KECCAK_WAYS], size_t ways,
			   keccak_streams *streams)
{
	VECTOR_ALIGNED uint8_t blocks[KECCAK_WAYS * SHAKE128_RATE];
	size_t counts[KECCAK_WAYS] = {0};

	/* Analysers cannot tell that the next loop writes every coefficient. */
	for (size_t way = 0; way < ways; way++)
		clear_poly(f[way]);
	while (counts[0] < MLKEM_N || counts[ways - 1] < MLKEM_N) {
		keccak_squeeze_each(blocks, SHAKE128_RATE, streams,
				    SHAKE128_RATE);
		for (size_t way = 0; way < ways; way++)
			if (counts[way] < MLKEM_N)
				counts[way] = mlkem_poly_take_uniform(
					f[way], counts[way],
					&blocks[way * SHAKE128_RATE]);
	}
}

_Static_assert(MLKEM_ETA1 == MLKEM_ETA2 || MLKEM_K % KECCAK_WAYS == 0,
	       "outputs that are drawn together have one size");

/* SamplePolyCBD of PRF(seed, n). `drawn` keeps the outputs that were made
 * together, so n counts up from 0. */
INLINED void sample_noise(poly *f, uint8_t *drawn, const uint8_t seed[32],
			  size_t n, unsigned eta)
{
	const size_t size = (size_t)64 * eta;
	const size_t own = n & (KECCAK_WAYS - 1);
	keccak_streams streams;

	if (own == 0) {
		for (size_t way = 0; way < KECCAK_WAYS; way++)
			keccak_start_indexed(&streams.lanes[25 * way],
					     SHAKE256_RATE, seed, 32, n + way,
					     1);
		keccak_squeeze_each(drawn, size, &streams, SHAKE256_RATE);
	}
	mlkem_poly_sample_cbd(f, &drawn[own * size], eta);
}

void mlkem_expand_matrix(matrix *a, const uint8_t rho[32], bool transposed)
{
	keccak_streams streams;
	poly *waiting[KECCAK_WAYS];

	for (size_t i = 0, ways = 0; i < MLKEM_K; i++)
		for (size_t j = 0; j < MLKEM_K; j++) {
			keccak_start_indexed(&streams.lanes[25 * ways],
					     SHAKE128_RATE, rho, 32, j | i << 8,
					     2);
			waiting[ways++] =
				transposed ? &a->row[j].p[i] : &a->row[i].p[j];
			if (ways == KECCAK_WAYS || i + j == 2 * (MLKEM_K - 1)) {
				sample_uniform(waiting, ways, &streams);
				ways = 0;
			}
		}
}

#else
/* Plain C has one state at a time, and is kept short. */

/* Algorithm 7, SampleNTT. */
static void sample_uniform(poly *f, const uint8_t rho[32], size_t x, size_t y)
{
	const uint8_t position[2] = {(uint8_t)x, (uint8_t)y};
	uint8_t block[SHAKE128_RATE];
	uint64_t lanes[25];

	/* Analysers cannot tell that the loop writes every coefficient. */
	for (size_t i = 0; i < MLKEM_N; i++)
		f->c[i] = 0;
	keccak_absorb(lanes, &keccak_shake128, rho, 32, position, 2);
	for (size_t count = 0; count < MLKEM_N;) {
		keccak_squeeze(block, sizeof(block), lanes, &keccak_shake128);
		count = mlkem_poly_take_uniform(f, count, block);
	}
}

/* SamplePolyCBD of PRF(seed, n). */
static void sample_noise(poly *f, uint8_t *bytes, const uint8_t seed[32],
			 size_t n, unsigned eta)
{
	const uint8_t b = (uint8_t)n;

	keccak_hash(bytes, (size_t)64 * eta, &keccak_shake256, seed, 32, &b, 1);
	mlkem_poly_sample_cbd(f, bytes, eta);
}

void mlkem_expand_matrix(matrix *a, const uint8_t rho[32], bool transposed)
{
	for (size_t i = 0; i < MLKEM_K; i++)
		for (size_t j = 0; j < MLKEM_K; j++)
			sample_uniform(transposed ? &a->row[j].p[i]
						  : &a->row[i].p[j],
				       rho, j, i);
}
#endif

void mlkem_encode_vector(uint8_t *out, const polyvec *v, unsigned d)
{
	for (size_t i = 0; i < MLKEM_K; i++)
		mlkem_poly_encode(out + 32 * i * d, &v->p[i], d);
}

void mlkem_decode_vector(polyvec *v, const uint8_t *in, unsigned d)
{
	for (size_t i = 0; i < MLKEM_K; i++)
		mlkem_poly_decode(&v->p[i], in + 32 * i * d, d);
}

void mlkem_pack_public_key(uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const polyvec *t,
			   const uint8_t rho[32])
{
	mlkem_encode_vector(ek, t, 12);
	memcpy(&ek[MLKEM_VECTOR_BYTES], rho, 32);
}

void mlkem_pack_ciphertext(uint8_t out[MLKEM_CIPHERTEXT_BYTES],
			   const ciphertext *c)
{
	mlkem_encode_vector(out, &c->u, MLKEM_DU);
	mlkem_poly_encode(&out[MLKEM_U_BYTES], &c->v, MLKEM_DV);
}

void mlkem_unpack_ciphertext(ciphertext *c,
			     const uint8_t in[MLKEM_CIPHERTEXT_BYTES])
{
	mlkem_decode_vector(&c->u, in, MLKEM_DU);
	mlkem_poly_decode(&c->v, &in[MLKEM_U_BYTES], MLKEM_DV);
}

void mlkem_pke_generate(polyvec *t, polyvec *s, const matrix *a,
			const uint8_t sigma[32])
{
	VECTOR_ALIGNED uint8_t drawn[2 * 64 * MLKEM_ETA1];
	poly e;

	for (size_t i = 0; i < MLKEM_K; i++) {
		sample_noise(&s->p[i], drawn, sigma, i, MLKEM_ETA1);
		mlkem_poly_ntt(&s->p[i]);
	}
	for (size_t i = 0; i < MLKEM_K; i++) {
		sample_noise(&e, drawn, sigma, MLKEM_K + i, MLKEM_ETA1);
		mlkem_poly_ntt(&e);
		mlkem_poly_dot(&t->p[i], &a->row[i], s);
		mlkem_poly_add(&t->p[i], &e);
		mlkem_poly_reduce(&t->p[i]);
	}
	for (size_t i = 0; i < MLKEM_K; i++)
		mlkem_poly_reduce(&s->p[i]);
}

void mlkem_pke_encrypt(ciphertext *c, const matrix *a, const polyvec *t,
		       const uint8_t m[32], const uint8_t r[32])
{
	VECTOR_ALIGNED uint8_t drawn[2 * 64 * MLKEM_ETA1];
	polyvec y;
	poly term;

	for (size_t i = 0; i < MLKEM_K; i++) {
		sample_noise(&y.p[i], drawn, r, i, MLKEM_ETA1);
		mlkem_poly_ntt(&y.p[i]);
	}
	for (size_t i = 0; i < MLKEM_K; i++) {
		mlkem_poly_dot(&c->u.p[i], &a->row[i], &y);
		mlkem_poly_inverse_ntt(&c->u.p[i]);
		sample_noise(&term, drawn, r, MLKEM_K + i, MLKEM_ETA2);
		mlkem_poly_add(&c->u.p[i], &term);
		mlkem_poly_compress(&c->u.p[i], MLKEM_DU);
	}
	mlkem_poly_dot(&c->v, t, &y);
	mlkem_poly_inverse_ntt(&c->v);
	sample_noise(&term, drawn, r, MLKEM_K + MLKEM_K, MLKEM_ETA2);
	mlkem_poly_add(&c->v, &term);
	mlkem_poly_decode(&term, m, 1);
	mlkem_poly_decompress(&term, 1);
	mlkem_poly_add(&c->v, &term);
	mlkem_poly_compress(&c->v, MLKEM_DV);
}

void mlkem_pke_decrypt(uint8_t m[32], const polyvec *s, ciphertext *c)
{
	poly mask;

	for (size_t i = 0; i < MLKEM_K; i++) {
		mlkem_poly_decompress(&c->u.p[i], MLKEM_DU);
		mlkem_poly_ntt(&c->u.p[i]);
	}
	mlkem_poly_dot(&mask, s, &c->u);
	mlkem_poly_inverse_ntt(&mask);
	mlkem_poly_decompress(&c->v, MLKEM_DV);
	mlkem_poly_subtract(&c->v, &mask);
	mlkem_poly_compress(&c->v, 1);
	mlkem_poly_encode(m, &c->v, 1);
}
