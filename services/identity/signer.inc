/* The set of ML-DSA that MLDSA_SET names. See sets.h. */
#include "../../src/mldsa/unit.inc"
#include "sets.h"

void MLDSA_NAME(derive)(uint8_t *pk, const uint8_t *seed)
{
	mldsa_key key;

	mldsa_import_key(&key, seed);
	mldsa_public_key(pk, &key);
}

size_t MLDSA_NAME(expand)(uint8_t *sk, const uint8_t *seed)
{
	mldsa_key key;

	mldsa_import_key(&key, seed);
	mldsa_to_expanded(sk, &key);
	return MLDSA_EXPANDED_KEY_BYTES;
}

bool MLDSA_NAME(sign_from)(uint8_t *signature, const uint8_t *seed,
			   const uint8_t *mu)
{
	mldsa_key key;

	mldsa_import_key(&key, seed);
	return mldsa_sign(signature, &key, mu) == 0;
}

bool MLDSA_NAME(accepts)(const uint8_t *signature, const uint8_t *pk,
			 const uint8_t *mu)
{
	return mldsa_verify(signature, pk, mu) == 0;
}
