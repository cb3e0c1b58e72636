/* Each round signs one line of the input, in the normal world and in the TA. */
#include <stdio.h>
#include <string.h>
#include <subject.h>

#include "../../src/mldsa/mldsa.h"
#include "../../src/x25519/x25519.h"
#include "../measure.h"

#define SEEDS 21
/* So that the mean has its share of one refill of the TA's entropy. */
#define DRAWS_IN_POOL 128

static subject_session *s;
static subject_key_handle handle;
static mldsa_key key;
static uint8_t pk[MLDSA_PUBLIC_KEY_BYTES];
static uint8_t key_hash[MLDSA_KEY_HASH_BYTES];
static uint8_t signatures[2][MLDSA_SIGNATURE_BYTES];
static const uint8_t zeros[32];

void mldsa_random(uint8_t *out, size_t size)
{
	(void)out;
	(void)size;
	require(0, "the unsplit source is given its randomness");
}

static int make_key(const uint8_t seed[MLDSA_SEED_BYTES])
{
	mldsa_import_key(&key, seed);
	mldsa_public_key(pk, &key);
	return 0;
}

static int sign_here(const uint8_t *message, size_t size)
{
	uint8_t mu[MLDSA_MU_BYTES];

	return mldsa_mu(mu, key.pk_hash, NULL, 0, message, size) ||
	       mldsa_sign_internal(signatures[0], &key, mu, zeros);
}

static int sign_in_ta(const uint8_t *message, size_t size)
{
	uint8_t mu[MLDSA_MU_BYTES];

	return subject_mu(s, mu, key_hash, NULL, 0, message, size) ||
	       subject_sign_listed(s, signatures[1], handle, mu);
}

static int verify_here(const uint8_t *message, size_t size)
{
	uint8_t tr[MLDSA_KEY_HASH_BYTES];
	uint8_t mu[MLDSA_MU_BYTES];

	mldsa_hash_public_key(tr, pk);
	return mldsa_mu(mu, tr, NULL, 0, message, size) ||
	       mldsa_verify(signatures[0], pk, mu);
}

void bench_prepare(void)
{
	uint8_t seed[MLDSA_SEED_BYTES];
	uint8_t point[X25519_BYTES] = {9};

	PREPARE(subject_open_session(&s));
	for (int i = 0; i < SEEDS; i++) {
		memset(seed, i, sizeof(seed));
		MEASURE("ree", "keygen", make_key(seed));
		MEASURE("x25519", "shared", (x25519(point, seed, point), 0));
	}
	for (int i = 0; i < DRAWS_IN_POOL; i++) {
		MEASURE("split", "keygen", subject_keygen(s, &handle, pk));
		PREPARE(subject_key_close(s, handle));
	}
	PREPARE(make_key(zeros));
	PREPARE(subject_import_key(s, &handle, zeros));
	PREPARE(subject_hash_public_key(s, key_hash, pk));
	PREPARE(sign_in_ta(NULL, 0)); /* it fills the cache */
}

void bench_round(void)
{
	char line[128];

	require(fgets(line, sizeof(line), stdin) != NULL, "a message");

	const uint8_t *message = (const uint8_t *)line;
	const size_t size = strcspn(line, "\n");

	MEASURE("ree", "sign", sign_here(message, size));
	MEASURE("ree", "verify", verify_here(message, size));
	MEASURE("split", "sign", sign_in_ta(message, size));
	require(!memcmp(signatures[0], signatures[1], sizeof(signatures[0])),
		"the signatures agree");
}
