/* Verification. All that it sees is public. */
#include "mldsa.h"
#include "poly.h"

/* Row i of w1, encoded. The challenge follows z, so one sum gives the row. */
static void recover_row(uint8_t out[MLDSA_W1_BYTES], size_t i,
			const poly z_c[MLDSA_L + 1],
			const uint8_t pk[MLDSA_PUBLIC_KEY_BYTES],
			const uint8_t hints[MLDSA_HINT_BYTES])
{
	const size_t end = hints[MLDSA_OMEGA + i];
	poly row[MLDSA_L + 1];
	poly *minus_t = &row[MLDSA_L];
	poly low;
	poly high;

	mldsa_sample_uniform(row, pk, i);
	mldsa_decode(minus_t, &pk[32 + i * MLDSA_T1_BYTES], MLDSA_T1_BITS, 0);
	for (size_t n = 0; n < MLDSA_N; n++)
		minus_t->c[n] *= 1 << MLDSA_D;
	mldsa_ntt(minus_t);
	mldsa_dot(&low, row, z_c, MLDSA_L + 1);
	mldsa_inverse_ntt(&low);
	mldsa_decompose(&high, &low);
	for (size_t at = i ? hints[MLDSA_OMEGA + i - 1] : 0;
	     at < end && at < MLDSA_OMEGA; at++)
		mldsa_use_hint(&high, &low, hints[at]);
	mldsa_encode_w1(out, &high);
}

int mldsa_verify(const uint8_t signature[MLDSA_SIGNATURE_BYTES],
		 const uint8_t pk[MLDSA_PUBLIC_KEY_BYTES],
		 const uint8_t mu[MLDSA_MU_BYTES])
{
	const uint8_t *z = &signature[MLDSA_COMMITMENT_BYTES];
	const uint8_t *hints = &z[MLDSA_L * MLDSA_Z_BYTES];
	uint8_t w1[MLDSA_K * MLDSA_W1_BYTES];
	uint8_t commitment[MLDSA_COMMITMENT_BYTES];
	poly z_c[MLDSA_L + 1];
	int difference = 0;

	if (!mldsa_are_hints(hints))
		return MLDSA_BAD_SIGNATURE;
	for (size_t j = 0; j < MLDSA_L; j++) {
		mldsa_decode(&z_c[j], &z[j * MLDSA_Z_BYTES], MLDSA_Z_BITS,
			     MLDSA_GAMMA1);
		if (mldsa_exceeds(&z_c[j], MLDSA_GAMMA1 - MLDSA_BETA))
			return MLDSA_BAD_SIGNATURE;
		mldsa_ntt(&z_c[j]);
	}
	mldsa_sample_in_ball(&z_c[MLDSA_L], signature);
	mldsa_ntt(&z_c[MLDSA_L]);
	for (size_t i = 0; i < MLDSA_K; i++)
		recover_row(&w1[i * MLDSA_W1_BYTES], i, z_c, pk, hints);
	keccak_hash(commitment, sizeof(commitment), &keccak_shake256, mu,
		    MLDSA_MU_BYTES, w1, sizeof(w1));
	for (size_t i = 0; i < sizeof(commitment); i++)
		difference |= commitment[i] ^ signature[i];
	return difference ? MLDSA_BAD_SIGNATURE : 0;
}
