#include "agreement.h"

static const uint8_t generator_x[SPLIT_P256_BYTES] = SPLIT_P256_GENERATOR_X;

static int key_status(int result)
{
	return result == SPLIT_TEE_INVALID ? EDHOC_BAD_KEY : result;
}

static void multiply(int *status, uint8_t product[SPLIT_P256_BYTES],
		     const private_key *secret,
		     const uint8_t x[SPLIT_P256_BYTES])
{
	int result = 0;

	if (*status)
		return;
	result = split_p256_ecdh(product, secret->bytes, x);
	SPLIT_DECLASSIFY(
		&result, sizeof(result),
		"it tells only whether the scalar and point are valid");
	*status = key_status(result);
}

void generate_key(int *status, private_key *secret, public_key *key,
		  uint8_t key_type)
{
	/* One scalar in 2^32 is out of range, and fails the call. */
	if (key_type == EDHOC_P256)
		edhoc_random(secret->bytes, SPLIT_P256_BYTES);
	else
		edhoc_random(secret->bytes, SEED_BYTES);
	derive_public_key(status, key, secret, key_type);
}

void derive_public_key(int *status, public_key *key, const private_key *secret,
		       uint8_t key_type)
{
	if (key_type == EDHOC_P256) {
		multiply(status, key->bytes, secret, generator_x);
		SPLIT_DECLASSIFY(key->bytes, SPLIT_P256_BYTES,
				 "a public key hides its scalar (ECDLP)");
	} else if (!*status) {
		lattice_public_key(key->bytes, secret->bytes);
	}
}

void check_public_key(int *status, const public_key *key, uint8_t key_type)
{
	uint8_t y[SPLIT_P256_BYTES];

	if (*status)
		return;
	if (key_type == EDHOC_P256)
		*status = key_status(split_p256_lift(y, key->bytes));
	else
		require(status, lattice_is_key(key->bytes), EDHOC_BAD_KEY);
}

void diffie_hellman(int *status, shared_secret *shared,
		    const private_key *secret, const public_key *key)
{
	multiply(status, shared->bytes, secret, key->bytes);
}

void encapsulate(const int *status, shared_secret *shared, capsule *ct,
		 const public_key *key)
{
	uint8_t coins[32];

	if (*status)
		return;
	edhoc_random(coins, sizeof(coins));
	lattice_encapsulate(shared->bytes, ct->bytes, key->bytes, coins);
}

void decapsulate(const int *status, shared_secret *shared,
		 const private_key *secret, const capsule *ct)
{
	if (!*status)
		lattice_decapsulate(shared->bytes, secret->bytes, ct->bytes);
}
