#include "lattice.h"

#include "../../src/common/bytes.h"
#include "../../src/mlkem/mlkem.h"

_Static_assert(EK_BYTES == MLKEM_PUBLIC_KEY_BYTES &&
		       CT_BYTES == MLKEM_CIPHERTEXT_BYTES,
	       "the cipher suites use ML-KEM-512");

void lattice_public_key(uint8_t ek[EK_BYTES], const uint8_t seed[SEED_BYTES])
{
	mlkem_key key;

	mlkem_import_key(&key, seed);
	mlkem_public_key(ek, &key);
}

bool lattice_is_key(const uint8_t ek[EK_BYTES])
{
	return !mlkem_check_public_key(ek);
}

void lattice_encapsulate(uint8_t shared[SHARED_BYTES], uint8_t ct[CT_BYTES],
			 const uint8_t ek[EK_BYTES], const uint8_t coins[32])
{
	mlkem_secret secret;

	mlkem_encaps_internal(&secret, ct, ek, coins);
	memcpy(shared, secret.bytes, SHARED_BYTES);
}

void lattice_decapsulate(uint8_t shared[SHARED_BYTES],
			 const uint8_t seed[SEED_BYTES],
			 const uint8_t ct[CT_BYTES])
{
	mlkem_secret secret;
	mlkem_key key;

	mlkem_import_key(&key, seed);
	mlkem_decaps(&secret, &key, ct);
	memcpy(shared, secret.bytes, SHARED_BYTES);
}
