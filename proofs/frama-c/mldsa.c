/*
 * For Eva: ML-DSA's portable code, on unknown keys, signatures and entropy.
 *
 * Each costly kernel is analysed once, on all values within the bounds of
 * poly.h. A call of it then checks those bounds, and gives all that it gave.
 */
#include <__fc_builtin.h>
#include <string.h>

/* Only value_barrier() has one, and nothing else can change that local. */
#define volatile

#include "../../src/keccak/state.c"
#include "../../src/mldsa/mldsa.h"
#include "../../src/mldsa/poly.h"

#define mldsa_ntt kernel_ntt
#define mldsa_inverse_ntt kernel_inverse_ntt
#define mldsa_dot kernel_dot
#define mldsa_sample_uniform kernel_uniform
#define mldsa_sample_bounded kernel_bounded
#define mldsa_sample_mask kernel_mask
#include "../../src/mldsa/portable.c"
#include "../../src/mldsa/sampling.c"
#undef mldsa_ntt
#undef mldsa_inverse_ntt
#undef mldsa_dot
#undef mldsa_sample_uniform
#undef mldsa_sample_bounded
#undef mldsa_sample_mask

static void unknown(void *bytes, size_t size)
{
	Frama_C_make_unknown(bytes, size);
}

/* Sets f to every polynomial within these bounds. */
static void fill(poly *f, int low, int high)
{
	f->c[0] = Frama_C_interval(low, high);
	for (size_t done = 1; done < MLDSA_N; done *= 2)
		memcpy(&f->c[done], f->c, done * sizeof(f->c[0]));
}

static void expect(const poly *f, int low, int high)
{
	int any = f->c[Frama_C_interval(0, MLDSA_N - 1)];

	//@ assert bounds_of_poly_h: low <= any <= high;
	(void)any;
}

#define BELOW(bound) 1 - (bound), (bound) - 1
#define NTT_INPUT -MLDSA_Q, MLDSA_Q
#define TRANSFORMED BELOW(6 * MLDSA_Q)
#define REDUCED BELOW(MLDSA_Q)
#define PRODUCT BELOW(3 * MLDSA_Q / 4)
#define INVERTED BELOW(7 * MLDSA_Q / 8)
/* Eva does not see that only the halves of bytes below 9 or 15 are kept. */
#define BOUNDED -17, 17
#define MASK 1 - MLDSA_GAMMA1, MLDSA_GAMMA1

/* All that each kernel may give. */
static poly transformed, inverted, product, reduced, bounded, mask;

static void run_kernels(void)
{
	uint8_t seed[64];
	poly a[MLDSA_L + 1];
	poly b[MLDSA_L + 1];
	poly f[4];
	poly uniform[MLDSA_L];
	poly masks[MLDSA_L];

	fill(&transformed, TRANSFORMED);
	fill(&inverted, INVERTED);
	fill(&product, PRODUCT);
	fill(&reduced, REDUCED);
	fill(&bounded, BOUNDED);
	fill(&mask, MASK);
	unknown(seed, sizeof(seed));
	fill(&f[0], NTT_INPUT);
	kernel_ntt(&f[0]);
	expect(&f[0], TRANSFORMED);
	f[1] = product;
	kernel_inverse_ntt(&f[1]);
	expect(&f[1], INVERTED);
	for (size_t i = 0; i <= MLDSA_L; i++) {
		a[i] = reduced;
		b[i] = transformed;
	}
	/* A shorter sum is this one with zeros for its first terms. */
	a[MLDSA_L] = transformed;
	kernel_dot(&f[2], a, b, MLDSA_L + 1);
	expect(&f[2], PRODUCT);
	kernel_bounded(&f[3], seed, Frama_C_interval(0, 65535));
	expect(&f[3], BOUNDED);
	kernel_uniform(uniform, seed, Frama_C_interval(0, 255));
	kernel_mask(masks, seed, Frama_C_interval(0, 65536 - MLDSA_L));
	for (size_t j = 0; j < MLDSA_L; j++) {
		expect(&uniform[j], REDUCED);
		expect(&masks[j], MASK);
	}
}

/* mlkem.c analyses the permutation itself. */
void keccak_permute(uint64_t lanes[25])
{
	//@ assert lanes_are_set: \initialized(lanes + (0 .. 24));
	unknown(lanes, 200);
}

void mldsa_ntt(poly *f)
{
	expect(f, NTT_INPUT);
	*f = transformed;
}

void mldsa_inverse_ntt(poly *f)
{
	expect(f, PRODUCT);
	*f = inverted;
}

void mldsa_dot(poly *h, const poly *a, const poly *b, size_t count)
{
	//@ assert is_short: 0 < count <= MLDSA_L + 1;
	for (size_t i = 0; i < count; i++) {
		if (i + 1 < count)
			expect(&a[i], REDUCED);
		expect(&a[i], TRANSFORMED);
		expect(&b[i], TRANSFORMED);
	}
	*h = product;
}

void mldsa_sample_uniform(poly f[MLDSA_L], const uint8_t rho[32], size_t row)
{
	//@ assert rho_is_set: \initialized(rho + (0 .. 31));
	//@ assert row_fits: row < 256;
	for (size_t j = 0; j < MLDSA_L; j++)
		f[j] = reduced;
}

void mldsa_sample_bounded(poly *f, const uint8_t seed[64], size_t index)
{
	//@ assert seed_is_set: \initialized(seed + (0 .. 63));
	//@ assert index_fits: index < 65536;
	*f = bounded;
}

void mldsa_sample_mask(poly f[MLDSA_L], const uint8_t seed[64], size_t kappa)
{
	//@ assert seed_is_set: \initialized(seed + (0 .. 63));
	//@ assert index_fits: kappa + MLDSA_L <= 65536;
	for (size_t j = 0; j < MLDSA_L; j++)
		f[j] = mask;
}

#include "../../src/keccak/sponge.c"
#include "../../src/mldsa/encoding.c"
#include "../../src/mldsa/keys.c"
#include "../../src/mldsa/rounding.c"
#include "../../src/mldsa/sign.c"
#include "../../src/mldsa/verify.c"

void mldsa_random(uint8_t *out, size_t size)
{
	unknown(out, size);
}

/* Each output starts unset, and must end set. */
static void key_generation(void)
{
	uint8_t pk[MLDSA_PUBLIC_KEY_BYTES];
	mldsa_key key;

	mldsa_keygen(&key, pk);
	//@ assert key_is_set: \initialized(&key);
	//@ assert pk_is_set: \initialized(&pk);
}

static void signing(void)
{
	uint8_t signature[MLDSA_SIGNATURE_BYTES];
	uint8_t mu[MLDSA_MU_BYTES];
	mldsa_key key;

	unknown(&key, sizeof(key));
	unknown(mu, sizeof(mu));
	if (!mldsa_sign(signature, &key, mu))
		Frama_C_show_each_succeeded(0);
}

/* Signing succeeds only after this, which Eva loses in the loop of attempts. */
static void publication(void)
{
	uint8_t signature[MLDSA_SIGNATURE_BYTES];
	attempt passed;

	unknown(&passed, sizeof(passed));
	for (size_t j = 0; j < MLDSA_L; j++)
		passed.z[j] = mask;
	publish(signature, &passed);
	//@ assert signature_is_set: \initialized(&signature);
}

static void verification(void)
{
	uint8_t signature[MLDSA_SIGNATURE_BYTES];
	uint8_t pk[MLDSA_PUBLIC_KEY_BYTES];
	uint8_t mu[MLDSA_MU_BYTES];

	unknown(signature, sizeof(signature));
	unknown(pk, sizeof(pk));
	unknown(mu, sizeof(mu));
	(void)mldsa_verify(signature, pk, mu);
}

int main(void)
{
	run_kernels();
	key_generation();
	signing();
	publication();
	verification();
	Frama_C_show_each_end(0);
	return 0;
}
