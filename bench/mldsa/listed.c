#include "../../src/mldsa/mldsa.h"

/*
 * The lists of messages give the true mean of attempts only if rnd is zero. It
 * is drawn all the same, so that its cost counts.
 */
SPLIT_ENTRY int sign_listed(SPLIT_OUT uint8_t signature[MLDSA_SIGNATURE_BYTES],
			    SPLIT_HANDLE const mldsa_key *key,
			    SPLIT_CHOSEN("a benchmark")
				    const uint8_t mu[MLDSA_MU_BYTES])
{
	const uint8_t zeros[32] = {0};
	uint8_t rnd[32];

	mldsa_random(rnd, sizeof(rnd));
	return mldsa_sign_internal(signature, key, mu, zeros);
}
