#include "encoding.h"
#include "instance.h"
#include "perk.h"
#include "permutation.h"

void perk_complete_key(perk_key *key)
{
	perk_instance instance;
	uint8_t pi[PERK_N];
	uint16_t y[PERK_T * PERK_M];

	perk_expand_secret(pi, key->seed);
	perk_expand_instance(&instance, key->pk);
	for (size_t j = 0; j < PERK_T; j++) {
		uint16_t v[PERK_N];

		memcpy(v, &instance.x[j * PERK_N], sizeof(v));
		perk_permute_elements(v, pi);
		perk_multiply(&y[j * PERK_M], &instance, v);
	}
	SPLIT_DECLASSIFY(y, sizeof(y),
			 "the public key: to find the permutation from it is "
			 "the permuted kernel problem");
	perk_pack_elements(key->pk + PERK_SEED_BYTES, 0, y, PERK_T * PERK_M);
}

void perk_keygen(perk_key *key, uint8_t pk[PERK_PUBLIC_KEY_BYTES])
{
	perk_random(key->pk, PERK_SEED_BYTES);
	SPLIT_DECLASSIFY(key->pk, PERK_SEED_BYTES,
			 "the matrix's seed is part of the public key");
	perk_random(key->seed, PERK_SEED_BYTES);
	perk_complete_key(key);
	perk_public_key(pk, key);
}

void perk_public_key(uint8_t pk[PERK_PUBLIC_KEY_BYTES], const perk_key *key)
{
	memcpy(pk, key->pk, PERK_PUBLIC_KEY_BYTES);
}
