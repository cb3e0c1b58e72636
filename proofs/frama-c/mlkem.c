/*
 * For Eva: ML-KEM's portable code, on unknown keys, ciphertexts and entropy.
 *
 * Each costly kernel is analysed once, on all values within the bounds of
 * poly.h. A call of it then checks those bounds, and gives all that it gave.
 */
#include <__fc_builtin.h>
#include <string.h>

/* Only value_barrier() has one, and nothing else can change that local. */
#define volatile

#define keccak_permute kernel_permute
#define mlkem_poly_ntt kernel_ntt
#define mlkem_poly_inverse_ntt kernel_inverse_ntt
#define mlkem_poly_dot kernel_dot
#define mlkem_poly_sample_cbd kernel_sample_cbd
#define mlkem_poly_take_uniform kernel_take_uniform
#include "../../src/keccak/permute.c"
#include "../../src/keccak/state.c"
#include "../../src/mlkem/bytes.c"
#include "../../src/mlkem/portable_ntt.c"
#include "../../src/mlkem/portable_poly.c"
#undef keccak_permute
#undef mlkem_poly_ntt
#undef mlkem_poly_inverse_ntt
#undef mlkem_poly_dot
#undef mlkem_poly_sample_cbd
#undef mlkem_poly_take_uniform

static void unknown(void *bytes, size_t size)
{
	Frama_C_make_unknown(bytes, size);
}

/* Sets f to every polynomial within these bounds. */
static void fill(poly *f, int low, int high)
{
	f->c[0] = (int16_t)Frama_C_interval(low, high);
	for (size_t done = 1; done < MLKEM_N; done *= 2)
		memcpy(&f->c[done], f->c, done * sizeof(f->c[0]));
}

static void expect(const poly *f, int low, int high)
{
	int any = f->c[Frama_C_interval(0, MLKEM_N - 1)];

	//@ assert bounds_of_poly_h: low <= any <= high;
	(void)any;
}

#define NTT_INPUT -MLKEM_Q, MLKEM_Q
#define INVERSE_INPUT 1 - MLKEM_Q, MLKEM_Q - 1
#define DOT_LEFT 0, 4095
#define DOT_RIGHT 1 - 8 * MLKEM_Q, 8 * MLKEM_Q - 1
#define REDUCED 0, MLKEM_Q - 1

/* All that each kernel can give. */
static poly transformed, inverted, product, sampled, noise[4];
static size_t sampled_count;

static void run_sample_cbd(unsigned eta)
{
	uint8_t two[64 * 2];
	uint8_t three[64 * 3];
	poly f;

	unknown(two, sizeof(two));
	unknown(three, sizeof(three));
	kernel_sample_cbd(&f, eta == 2 ? two : three, eta);
	//@ assert noise_is_set: \initialized(&f);
	noise[eta] = f;
}

static void run_kernels(void)
{
	uint8_t block[SHAKE128_RATE];
	uint64_t lanes[25];
	polyvec a;
	polyvec b;
	poly h;

	unknown(lanes, sizeof(lanes));
	kernel_permute(lanes);
	fill(&transformed, NTT_INPUT);
	kernel_ntt(&transformed);
	fill(&inverted, INVERSE_INPUT);
	kernel_inverse_ntt(&inverted);
	for (size_t i = 0; i < MLKEM_K; i++) {
		fill(&a.p[i], DOT_LEFT);
		fill(&b.p[i], DOT_RIGHT);
	}
	kernel_dot(&h, &a, &b);
	//@ assert product_is_set: \initialized(&h);
	product = h;
	run_sample_cbd(MLKEM_ETA2);
	if (MLKEM_ETA1 != MLKEM_ETA2)
		run_sample_cbd(MLKEM_ETA1);
	fill(&sampled, REDUCED);
	unknown(block, sizeof(block));
	sampled_count = kernel_take_uniform(
		&sampled, Frama_C_interval(0, MLKEM_N - 1), block);
}

static void keccak_permute(uint64_t lanes[25])
{
	//@ assert lanes_are_set: \initialized(lanes + (0 .. 24));
	unknown(lanes, 200);
}

static void mlkem_poly_ntt(poly *f)
{
	expect(f, NTT_INPUT);
	*f = transformed;
}

static void mlkem_poly_inverse_ntt(poly *f)
{
	expect(f, INVERSE_INPUT);
	*f = inverted;
}

static void mlkem_poly_dot(poly *h, const polyvec *a, const polyvec *b)
{
	//@ assert distinct: \separated(h, a) && \separated(h, b);
	for (size_t i = 0; i < MLKEM_K; i++) {
		expect(&a->p[i], DOT_LEFT);
		expect(&b->p[i], DOT_RIGHT);
	}
	*h = product;
}

static void mlkem_poly_sample_cbd(poly *f, const uint8_t *in, unsigned eta)
{
	//@ assert known_eta: eta == MLKEM_ETA1 || eta == MLKEM_ETA2;
	//@ assert bytes_are_set: \initialized(in + (0 .. 64 * eta - 1));
	*f = noise[eta];
}

static size_t mlkem_poly_take_uniform(poly *f, size_t count,
				      const uint8_t block[SHAKE128_RATE])
{
	//@ assert room: count < MLKEM_N;
	//@ assert block_is_set: \initialized(block + (0 .. SHAKE128_RATE - 1));
	expect(f, REDUCED);
	*f = sampled;
	return sampled_count;
}

#include "../../src/keccak/sponge.c"
#include "../../src/mlkem/mlkem.c"
#include "../../src/mlkem/pke.c"

void mlkem_random(uint8_t *out, size_t size)
{
	unknown(out, size);
}

/* Each output starts unset, and must end set. */
static void key_generation(void)
{
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];
	mlkem_key key;

	mlkem_keygen(&key, ek);
	//@ assert key_is_set: \initialized(&key);
	//@ assert ek_is_set: \initialized(&ek);
}

static void encapsulation(void)
{
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];
	uint8_t c[MLKEM_CIPHERTEXT_BYTES];
	mlkem_secret secret;

	unknown(ek, sizeof(ek));
	if (mlkem_encaps_to(&secret, c, ek))
		return;
	Frama_C_show_each_succeeded(0);
	//@ assert c_is_set: \initialized(&c);
	//@ assert secret_is_set: \initialized(&secret);
}

static void decapsulation(void)
{
	uint8_t c[MLKEM_CIPHERTEXT_BYTES];
	mlkem_secret secret;
	mlkem_key key;

	unknown(&key, sizeof(key));
	unknown(c, sizeof(c));
	mlkem_decaps(&secret, &key, c);
	//@ assert secret_is_set: \initialized(&secret);
}

int main(void)
{
	run_kernels();
	key_generation();
	encapsulation();
	decapsulation();
	Frama_C_show_each_end(0);
	return 0;
}
