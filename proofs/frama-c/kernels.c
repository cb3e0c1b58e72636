/*
 * For Eva: each emitted kernel, on all the arguments that kernels.h allows. A
 * buffer ends where its contract does, so no access can pass it unseen.
 */
#include <__fc_builtin.h>

#include "kernels.h"

#define END(array, size) (&(array)[sizeof(array) - (size)])

static void unknown(void *bytes, size_t size)
{
	Frama_C_make_unknown(bytes, size);
}

static void run_keccak_xor(size_t size)
{
	uint64_t lanes[25];
	uint8_t in[200];

	unknown(lanes, sizeof(lanes));
	unknown(END(in, size), size);
	keccak_xor(lanes, Frama_C_size_t_interval(0, 200 - size), END(in, size),
		   size);
}

static void run_keccak_read(size_t size)
{
	uint64_t lanes[25];
	uint8_t out[200];

	unknown(lanes, sizeof(lanes));
	keccak_read(END(out, size), lanes, size);
}

static void run_coding(unsigned d)
{
	uint8_t bytes[32 * 12];
	poly from;
	poly to;

	unknown(&from, sizeof(from));
	mlkem_poly_encode(END(bytes, 32 * d), &from, d);
	unknown(END(bytes, 32 * d), 32 * d);
	mlkem_poly_decode(&to, END(bytes, 32 * d), d);
}

static void run_sample_cbd(unsigned eta)
{
	uint8_t in[64 * 3];
	poly f;

	unknown(END(in, 64 * eta), 64 * eta);
	mlkem_poly_sample_cbd(&f, END(in, 64 * eta), eta);
}

int main(void)
{
	uint64_t lanes[25];
	polyvec a;
	polyvec b;
	poly f;

	unknown(lanes, sizeof(lanes));
	keccak_permute(lanes);
	for (size_t size = 0; size <= 200; size++)
		run_keccak_xor(size);
	for (size_t size = 8; size <= 200; size += 8)
		run_keccak_read(size);

	unknown(&a, sizeof(a));
	unknown(&b, sizeof(b));
	mlkem_poly_dot(&f, &a, &b);
	unknown(&f, sizeof(f));
	mlkem_poly_ntt(&f);
	unknown(&f, sizeof(f));
	mlkem_poly_inverse_ntt(&f);

	run_coding(1);
	run_coding(MLKEM_DV);
	run_coding(MLKEM_DU);
	run_coding(12);
	run_sample_cbd(MLKEM_ETA1);
	run_sample_cbd(MLKEM_ETA2);
	Frama_C_show_each_end(0);
	return 0;
}
