/*
 * Signing. An attempt shows its commitment and which check, if any, rejects it.
 * Two checks depend on t0, which section 6.1 of FIPS 204 does not keep secret.
 */
#include "mldsa.h"
#include "poly.h"

/* Appendix C asks for at least 814. The masks' counter then still has 16 bits.
 */
#define ATTEMPTS_MAX 1000

#define VERDICT_REASON                                                         \
	"a verdict depends on the key only by t0, which need not be secret"

typedef struct {
	poly row[MLDSA_K][MLDSA_L];
} matrix;

/* Transformed. */
typedef struct {
	poly s1[MLDSA_L];
	poly s2[MLDSA_K];
	poly t0[MLDSA_K];
} secrets;

/* What an attempt works on. Each vector changes in place. */
typedef struct {
	poly c;		    /* transformed */
	poly z[MLDSA_L];    /* y at first */
	poly low[MLDSA_K];  /* w0 at first */
	poly high[MLDSA_K]; /* w1, and at last the hint */
	uint8_t commitment[MLDSA_COMMITMENT_BYTES];
} attempt;

static void expand_matrix(matrix *a, const uint8_t rho[32])
{
	for (size_t i = 0; i < MLDSA_K; i++)
		mldsa_sample_uniform(a->row[i], rho, i);
}

static void transform_secrets(secrets *s, const mldsa_key *key)
{
	for (size_t j = 0; j < MLDSA_L; j++) {
		mldsa_decode(&s->s1[j], key->s[j], MLDSA_S_BITS, MLDSA_ETA);
		mldsa_ntt(&s->s1[j]);
	}
	for (size_t i = 0; i < MLDSA_K; i++) {
		mldsa_decode(&s->s2[i], key->s[MLDSA_L + i], MLDSA_S_BITS,
			     MLDSA_ETA);
		mldsa_ntt(&s->s2[i]);
		mldsa_decode(&s->t0[i], key->t0[i], MLDSA_D,
			     1 << (MLDSA_D - 1));
		mldsa_ntt(&s->t0[i]);
	}
}

/* Lines 11 to 17 of algorithm 7. */
static void commit(attempt *now, const matrix *a,
		   const uint8_t mu[MLDSA_MU_BYTES],
		   const uint8_t mask_seed[64], size_t kappa)
{
	uint8_t w1[MLDSA_K * MLDSA_W1_BYTES];
	poly y[MLDSA_L];

	mldsa_sample_mask(now->z, mask_seed, kappa);
	for (size_t j = 0; j < MLDSA_L; j++) {
		y[j] = now->z[j];
		mldsa_ntt(&y[j]);
	}
	for (size_t i = 0; i < MLDSA_K; i++) {
		mldsa_dot(&now->low[i], a->row[i], y, MLDSA_L);
		mldsa_inverse_ntt(&now->low[i]);
		mldsa_decompose(&now->high[i], &now->low[i]);
		mldsa_encode_w1(&w1[i * MLDSA_W1_BYTES], &now->high[i]);
	}
	keccak_hash(now->commitment, sizeof(now->commitment), &keccak_shake256,
		    mu, MLDSA_MU_BYTES, w1, sizeof(w1));
	SPLIT_DECLASSIFY(
		now->commitment, sizeof(now->commitment),
		"the commitment is a hash, modelled as a random oracle");
	mldsa_sample_in_ball(&now->c, now->commitment);
	mldsa_ntt(&now->c);
}

/* The product of the challenge and a secret is small, so it comes out exact. */
static void multiply_by_challenge(poly *product, const attempt *now,
				  const poly *secret)
{
	mldsa_dot(product, &now->c, secret, 1);
	mldsa_inverse_ntt(product);
}

static bool rejects(const poly *f, int32_t bound)
{
	bool verdict = mldsa_exceeds(f, bound);

	SPLIT_DECLASSIFY(&verdict, sizeof(verdict), VERDICT_REASON);
	return verdict;
}

/* Lines 18 to 30. The check that rejects most often comes first. */
static bool respond(attempt *now, const secrets *s)
{
	uint32_t ones = 0;
	bool is_light = false;
	poly term;

	/* Within this bound, w - c s2 has the high part of w. */
	for (size_t i = 0; i < MLDSA_K; i++) {
		multiply_by_challenge(&term, now, &s->s2[i]);
		mldsa_subtract(&now->low[i], &term);
		if (rejects(&now->low[i], MLDSA_GAMMA2 - MLDSA_BETA))
			return false;
	}
	for (size_t j = 0; j < MLDSA_L; j++) {
		multiply_by_challenge(&term, now, &s->s1[j]);
		mldsa_add(&now->z[j], &term);
		if (rejects(&now->z[j], MLDSA_GAMMA1 - MLDSA_BETA))
			return false;
	}
	for (size_t i = 0; i < MLDSA_K; i++) {
		multiply_by_challenge(&term, now, &s->t0[i]);
		if (rejects(&term, MLDSA_GAMMA2))
			return false;
		mldsa_add(&now->low[i], &term);
		ones += mldsa_make_hint(&now->high[i], &now->low[i]);
	}
	is_light = ones <= MLDSA_OMEGA;
	SPLIT_DECLASSIFY(&is_light, sizeof(is_light), VERDICT_REASON);
	return is_light;
}

/* Algorithm 26, for an attempt that has passed every check. */
static void publish(uint8_t signature[MLDSA_SIGNATURE_BYTES], attempt *passed)
{
	uint8_t *z = &signature[MLDSA_COMMITMENT_BYTES];

	memcpy(signature, passed->commitment, MLDSA_COMMITMENT_BYTES);
	for (size_t j = 0; j < MLDSA_L; j++)
		mldsa_encode_z(&z[j * MLDSA_Z_BYTES], &passed->z[j]);
	SPLIT_DECLASSIFY(z, MLDSA_L * MLDSA_Z_BYTES,
			 "a z that has passed is independent of the key");
	SPLIT_DECLASSIFY(passed->high, sizeof(passed->high),
			 "the hint is part of the signature");
	mldsa_encode_hints(&z[MLDSA_L * MLDSA_Z_BYTES], passed->high);
}

static bool try_to_sign(uint8_t signature[MLDSA_SIGNATURE_BYTES],
			const matrix *a, const secrets *s,
			const uint8_t mu[MLDSA_MU_BYTES],
			const uint8_t mask_seed[64], size_t kappa)
{
	attempt now;

	commit(&now, a, mu, mask_seed, kappa);
	if (!respond(&now, s))
		return false;
	publish(signature, &now);
	return true;
}

int mldsa_sign_internal(uint8_t signature[MLDSA_SIGNATURE_BYTES],
			const mldsa_key *key, const uint8_t mu[MLDSA_MU_BYTES],
			const uint8_t rnd[32])
{
	uint8_t k_rnd[64];
	uint8_t mask_seed[64];
	matrix a;
	secrets s;

	expand_matrix(&a, key->pk);
	transform_secrets(&s, key);
	memcpy(k_rnd, key->k, 32);
	memcpy(&k_rnd[32], rnd, 32);
	keccak_hash(mask_seed, sizeof(mask_seed), &keccak_shake256, k_rnd,
		    sizeof(k_rnd), mu, MLDSA_MU_BYTES);
	for (size_t i = 0; i < ATTEMPTS_MAX; i++)
		if (try_to_sign(signature, &a, &s, mu, mask_seed, i * MLDSA_L))
			return 0;
	return MLDSA_GAVE_UP;
}

int mldsa_sign(uint8_t signature[MLDSA_SIGNATURE_BYTES], const mldsa_key *key,
	       const uint8_t mu[MLDSA_MU_BYTES])
{
	uint8_t rnd[32];

	mldsa_random(rnd, sizeof(rnd));
	return mldsa_sign_internal(signature, key, mu, rnd);
}
