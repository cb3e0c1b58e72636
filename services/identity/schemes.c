#include "schemes.h"

#include "../../src/keccak/sponge.h"
#include "sets.h"

/* 2.16.840.1.101.3.4.arc.last, and 1.3.6.1.4.1.62253.25722. */
#define NIST(arc, last) {6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, arc, last}
#define X_WING {6, 11, 0x2b, 6, 1, 4, 1, 0x83, 0xe6, 0x2d, 0x81, 0xc8, 0x7a}

static const identity_scheme schemes[] = {
	{"ML-DSA-44", NIST(3, 17), 32, 1312, 2560, 2420, 0},
	{"ML-DSA-65", NIST(3, 18), 32, 1952, 4032, 3309, 0},
	{"ML-DSA-87", NIST(3, 19), 32, 2592, 4896, 4627, 0},
	{"ML-KEM-768", NIST(4, 2), 64, 1184, 2400, 1088, 0x0041},
	{"ML-KEM-1024", NIST(4, 3), 64, 1568, 3168, 1568, 0x0042},
	{"X-Wing", X_WING, 32, 1216, 0, 1120, 0x647a},
};

const identity_scheme *scheme_of(uint8_t type)
{
	return type >= 1 && type <= IDENTITY_X_WING ? &schemes[type - 1] : NULL;
}

uint16_t scheme_kem_id(uint8_t type)
{
	return scheme_is_kem(type) ? schemes[type - 1].kem_id : 0;
}

/* Each turn has a constant size, which keeps the analysis exact. */
static void hash_key(uint8_t *out, size_t size, const keccak_mode *mode,
		     size_t type_bytes,
		     const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES])
{
	for (uint8_t type = 1; type <= IDENTITY_X_WING; type++)
		if (public_key[0] == type)
			keccak_hash(out, size, mode, public_key, type_bytes,
				    &public_key[1],
				    schemes[type - 1].public_bytes);
}

int scheme_fingerprint(uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES],
		       const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES])
{
	for (size_t i = 0; i < IDENTITY_FINGERPRINT_BYTES; i++)
		fingerprint[i] = 0;
	hash_key(fingerprint, IDENTITY_FINGERPRINT_BYTES, &keccak_sha3_256, 1,
		 public_key);
	return scheme_of(public_key[0]) ? 0 : IDENTITY_WRONG_TYPE;
}

void scheme_public_key(uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
		       uint8_t type, const uint8_t seed[IDENTITY_SEED_BYTES])
{
	uint8_t *bytes = &public_key[1];

	for (size_t i = 0; i < IDENTITY_PUBLIC_KEY_BYTES; i++)
		public_key[i] = 0;
	public_key[0] = type;
	if (type == IDENTITY_ML_DSA_44)
		mldsa_44_derive(bytes, seed);
	else if (type == IDENTITY_ML_DSA_65)
		mldsa_65_derive(bytes, seed);
	else if (type == IDENTITY_ML_DSA_87)
		mldsa_87_derive(bytes, seed);
	else if (type == IDENTITY_ML_KEM_768)
		mlkem_768_derive(bytes, seed);
	else if (type == IDENTITY_ML_KEM_1024)
		mlkem_1024_derive(bytes, seed);
	else
		xwing_derive(bytes, seed);
}

size_t scheme_expand(uint8_t expanded[IDENTITY_EXPANDED_MAX], uint8_t type,
		     const uint8_t seed[IDENTITY_SEED_BYTES])
{
	if (type == IDENTITY_ML_DSA_44)
		return mldsa_44_expand(expanded, seed);
	if (type == IDENTITY_ML_DSA_65)
		return mldsa_65_expand(expanded, seed);
	if (type == IDENTITY_ML_DSA_87)
		return mldsa_87_expand(expanded, seed);
	if (type == IDENTITY_ML_KEM_768)
		return mlkem_768_expand(expanded, seed);
	return type == IDENTITY_ML_KEM_1024 ? mlkem_1024_expand(expanded, seed)
					    : 0;
}

void scheme_key_hash(uint8_t key_hash[MLDSA_KEY_HASH_BYTES],
		     const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES])
{
	for (size_t i = 0; i < MLDSA_KEY_HASH_BYTES; i++)
		key_hash[i] = 0;
	hash_key(key_hash, MLDSA_KEY_HASH_BYTES, &keccak_shake256, 0,
		 public_key);
}

bool scheme_sign(uint8_t signature[IDENTITY_SIGNATURE_BYTES], uint8_t type,
		 const uint8_t seed[IDENTITY_SEED_BYTES],
		 const uint8_t mu[MLDSA_MU_BYTES])
{
	if (type == IDENTITY_ML_DSA_44)
		return mldsa_44_sign_from(signature, seed, mu);
	if (type == IDENTITY_ML_DSA_65)
		return mldsa_65_sign_from(signature, seed, mu);
	return mldsa_87_sign_from(signature, seed, mu);
}

bool scheme_verify(const uint8_t *signature,
		   const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
		   const uint8_t mu[MLDSA_MU_BYTES])
{
	if (public_key[0] == IDENTITY_ML_DSA_44)
		return mldsa_44_accepts(signature, &public_key[1], mu);
	if (public_key[0] == IDENTITY_ML_DSA_65)
		return mldsa_65_accepts(signature, &public_key[1], mu);
	return mldsa_87_accepts(signature, &public_key[1], mu);
}

bool scheme_is_valid(const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES])
{
	if (public_key[0] == IDENTITY_ML_KEM_1024)
		return mlkem_1024_is_valid(&public_key[1]);
	return mlkem_768_is_valid(&public_key[1]);
}

void scheme_encaps(uint8_t secret[32], uint8_t *c,
		   const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
		   const uint8_t coins[64])
{
	if (public_key[0] == IDENTITY_ML_KEM_768)
		mlkem_768_encaps_with(secret, c, &public_key[1], coins);
	else if (public_key[0] == IDENTITY_ML_KEM_1024)
		mlkem_1024_encaps_with(secret, c, &public_key[1], coins);
	else
		xwing_encaps_with(secret, c, &public_key[1], coins);
}

void scheme_decaps(uint8_t secret[32], uint8_t type,
		   const uint8_t seed[IDENTITY_SEED_BYTES], const uint8_t *c)
{
	if (type == IDENTITY_ML_KEM_768)
		mlkem_768_decaps_from(secret, seed, c);
	else if (type == IDENTITY_ML_KEM_1024)
		mlkem_1024_decaps_from(secret, seed, c);
	else
		xwing_decaps_from(secret, seed, c);
}
