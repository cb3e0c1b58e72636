/* Key generation. */
#include "mldsa.h"
#include "poly.h"

void mldsa_hash_public_key(uint8_t key_hash[MLDSA_KEY_HASH_BYTES],
			   const uint8_t pk[MLDSA_PUBLIC_KEY_BYTES])
{
	keccak_hash(key_hash, MLDSA_KEY_HASH_BYTES, &keccak_shake256, pk, 32,
		    &pk[32], MLDSA_PUBLIC_KEY_BYTES - 32);
}

/* Row i of t = A s1 + s2. The stack never holds the whole matrix. */
static void generate_row(mldsa_key *key, size_t i, const poly s1[MLDSA_L],
			 const uint8_t noise_seed[64])
{
	uint8_t *t1 = &key->pk[32 + i * MLDSA_T1_BYTES];
	poly row[MLDSA_L];
	poly t;
	poly other;

	mldsa_sample_uniform(row, key->pk, i);
	mldsa_dot(&t, row, s1, MLDSA_L);
	mldsa_inverse_ntt(&t);
	mldsa_sample_bounded(&other, noise_seed, MLDSA_L + i);
	mldsa_encode_s(key->s[MLDSA_L + i], &other);
	mldsa_add(&t, &other);
	mldsa_power2round(&other, &t);
	mldsa_encode_t0(key->t0[i], &t);
	mldsa_encode_t1(t1, &other);
	SPLIT_DECLASSIFY(t1, MLDSA_T1_BYTES,
			 "t1 is the public key (Module-LWE)");
}

void mldsa_restore(mldsa_key *key)
{
	const uint8_t shape[2] = {MLDSA_K, MLDSA_L};
	uint8_t seeds[128]; /* rho, rho' and K */
	poly s1[MLDSA_L];

	keccak_hash(seeds, sizeof(seeds), &keccak_shake256, key->seed,
		    sizeof(key->seed), shape, sizeof(shape));
	SPLIT_DECLASSIFY(seeds, 32, "rho is part of the public key");
	memcpy(key->pk, seeds, 32);
	memcpy(key->k, &seeds[96], sizeof(key->k));
	for (size_t j = 0; j < MLDSA_L; j++) {
		mldsa_sample_bounded(&s1[j], &seeds[32], j);
		mldsa_encode_s(key->s[j], &s1[j]);
		mldsa_ntt(&s1[j]);
	}
	for (size_t i = 0; i < MLDSA_K; i++)
		generate_row(key, i, s1, &seeds[32]);
	mldsa_hash_public_key(key->pk_hash, key->pk);
}

void mldsa_keygen(mldsa_key *key, uint8_t pk[MLDSA_PUBLIC_KEY_BYTES])
{
	mldsa_random(key->seed, sizeof(key->seed));
	mldsa_restore(key);
	memcpy(pk, key->pk, sizeof(key->pk));
}

void mldsa_import_key(mldsa_key *key, const uint8_t seed[MLDSA_SEED_BYTES])
{
	memcpy(key->seed, seed, sizeof(key->seed));
	mldsa_restore(key);
}

void mldsa_public_key(uint8_t pk[MLDSA_PUBLIC_KEY_BYTES], const mldsa_key *key)
{
	memcpy(pk, key->pk, sizeof(key->pk));
}

void mldsa_to_expanded(uint8_t sk[MLDSA_EXPANDED_KEY_BYTES],
		       const mldsa_key *key)
{
	memcpy(sk, key->pk, 32);
	memcpy(&sk[32], key->k, sizeof(key->k));
	memcpy(&sk[64], key->pk_hash, sizeof(key->pk_hash));
	memcpy(&sk[128], key->s, sizeof(key->s));
	memcpy(&sk[128 + sizeof(key->s)], key->t0, sizeof(key->t0));
}
