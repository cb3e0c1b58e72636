#include "mlkem.h"

#include "pke.h"

/* H and G of section 4.1. */
static void hash_public_key(uint8_t h[32],
			    const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES])
{
	keccak_hash(h, 32, &keccak_sha3_256, ek, MLKEM_VECTOR_BYTES,
		    &ek[MLKEM_VECTOR_BYTES], 32);
}

static void hash_g(uint8_t out[64], const uint8_t a[32], const uint8_t *b,
		   size_t b_size)
{
	keccak_hash(out, 64, &keccak_sha3_512, a, 32, b, b_size);
}

void mlkem_restore(mlkem_key *key)
{
	const uint8_t k = MLKEM_K;
	uint8_t rho_sigma[64];
	matrix a;
	SPLIT_SECRET polyvec s;
	polyvec t;

	hash_g(rho_sigma, key->seed, &k, 1);
	SPLIT_DECLASSIFY(rho_sigma, 32, "rho is part of the public key");
	mlkem_expand_matrix(&a, rho_sigma, false);
	mlkem_pke_generate(&t, &s, &a, &rho_sigma[32]);
	SPLIT_DECLASSIFY(&t, sizeof(t), "t is the public key (Module-LWE)");
	mlkem_encode_vector(key->s, &s, 12);
	mlkem_pack_public_key(key->ek, &t, rho_sigma);
	hash_public_key(key->ek_hash, key->ek);
}

void mlkem_keygen(mlkem_key *key, uint8_t ek[MLKEM_PUBLIC_KEY_BYTES])
{
	mlkem_random(key->seed, sizeof(key->seed));
	mlkem_restore(key);
	memcpy(ek, key->ek, sizeof(key->ek));
}

void mlkem_import_key(mlkem_key *key, const uint8_t seed[MLKEM_SEED_BYTES])
{
	memcpy(key->seed, seed, sizeof(key->seed));
	mlkem_restore(key);
}

void mlkem_public_key(uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const mlkem_key *key)
{
	memcpy(ek, key->ek, sizeof(key->ek));
}

int mlkem_check_public_key(const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES])
{
	uint8_t again[384];
	poly t;

	for (size_t at = 0; at < MLKEM_VECTOR_BYTES; at += sizeof(again)) {
		mlkem_poly_decode(&t, &ek[at], 12);
		mlkem_poly_reduce(&t);
		mlkem_poly_encode(again, &t, 12);
		if (mlkem_bytes_differ(again, &ek[at], sizeof(again)))
			return MLKEM_INVALID_KEY;
	}
	return 0;
}

int mlkem_import_peer(mlkem_peer *peer,
		      const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES])
{
	memcpy(peer->ek, ek, sizeof(peer->ek));
	return mlkem_check_public_key(peer->ek);
}

void mlkem_encaps_internal(mlkem_secret *secret,
			   uint8_t c[MLKEM_CIPHERTEXT_BYTES],
			   const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES],
			   const uint8_t m[32])
{
	uint8_t ek_hash[32];
	uint8_t secret_r[64];
	matrix a;
	polyvec t;
	ciphertext compressed;

	hash_public_key(ek_hash, ek);
	mlkem_decode_vector(&t, ek, 12);
	mlkem_expand_matrix(&a, &ek[MLKEM_VECTOR_BYTES], true);
	hash_g(secret_r, m, ek_hash, 32);
	memcpy(secret->bytes, secret_r, 32);
	mlkem_pke_encrypt(&compressed, &a, &t, m, &secret_r[32]);
	mlkem_pack_ciphertext(c, &compressed);
}

void mlkem_encaps(mlkem_secret *secret, uint8_t c[MLKEM_CIPHERTEXT_BYTES],
		  const mlkem_peer *peer)
{
	VECTOR_ALIGNED uint8_t m[32];

	mlkem_random(m, sizeof(m));
	mlkem_encaps_internal(secret, c, peer->ek, m);
}

int mlkem_encaps_to(mlkem_secret *secret, uint8_t c[MLKEM_CIPHERTEXT_BYTES],
		    const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES])
{
	uint8_t m[32];

	if (mlkem_check_public_key(ek))
		return MLKEM_INVALID_KEY;
	mlkem_random(m, sizeof(m));
	mlkem_encaps_internal(secret, c, ek, m);
	return 0;
}

/* Algorithm 18. */
void mlkem_decaps(mlkem_secret *secret, const mlkem_key *key,
		  const uint8_t c[MLKEM_CIPHERTEXT_BYTES])
{
	uint8_t m[32];
	uint8_t secret_r[64];
	uint8_t rejection[32];
	uint8_t again[MLKEM_CIPHERTEXT_BYTES];
	matrix a;
	polyvec s;
	polyvec t;
	ciphertext compressed;

	mlkem_decode_vector(&s, key->s, 12);
	mlkem_decode_vector(&t, key->ek, 12);
	mlkem_expand_matrix(&a, &key->ek[MLKEM_VECTOR_BYTES], true);
	mlkem_unpack_ciphertext(&compressed, c);
	mlkem_pke_decrypt(m, &s, &compressed);
	hash_g(secret_r, m, key->ek_hash, 32);
	keccak_hash(rejection, 32, &keccak_shake256, &key->seed[32], 32, c,
		    sizeof(again));
	mlkem_pke_encrypt(&compressed, &a, &t, m, &secret_r[32]);
	mlkem_pack_ciphertext(again, &compressed);
	memcpy(secret->bytes, secret_r, 32);
	mlkem_bytes_move_if(secret->bytes, rejection,
			    mlkem_bytes_differ(c, again, sizeof(again)));
}

void mlkem_confirm(uint8_t tag[MLKEM_TAG_BYTES], const mlkem_secret *secret,
		   const uint8_t *label, size_t label_size)
{
	uint8_t prefix[16 + MLKEM_SECRET_BYTES] = "mlkem-confirm-v1";

	memcpy(&prefix[16], secret->bytes, sizeof(secret->bytes));
	keccak_hash(tag, MLKEM_TAG_BYTES, &keccak_sha3_256, prefix,
		    sizeof(prefix), label, label_size);
}

/* The expanded form is s || ek || H(ek) || z. */
enum {
	EXPANDED_EK = MLKEM_VECTOR_BYTES,
	EXPANDED_HASH = EXPANDED_EK + MLKEM_PUBLIC_KEY_BYTES,
	EXPANDED_Z = EXPANDED_HASH + 32,
};

void mlkem_to_expanded(uint8_t dk[MLKEM_EXPANDED_KEY_BYTES],
		       const mlkem_key *key)
{
	memcpy(dk, key->s, sizeof(key->s));
	memcpy(&dk[EXPANDED_EK], key->ek, sizeof(key->ek));
	memcpy(&dk[EXPANDED_HASH], key->ek_hash, 32);
	memcpy(&dk[EXPANDED_Z], &key->seed[32], 32);
}

int mlkem_from_expanded(mlkem_key *key,
			const uint8_t dk[MLKEM_EXPANDED_KEY_BYTES])
{
	for (size_t i = 0; i < 32; i++) {
		key->seed[i] = 0;
		key->seed[32 + i] = dk[EXPANDED_Z + i];
	}
	memcpy(key->s, dk, sizeof(key->s));
	memcpy(key->ek, &dk[EXPANDED_EK], sizeof(key->ek));
	hash_public_key(key->ek_hash, key->ek);
	if (mlkem_bytes_differ(key->ek_hash, &dk[EXPANDED_HASH], 32))
		return MLKEM_INVALID_KEY;
	return 0;
}
