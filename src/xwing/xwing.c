#include "xwing.h"

#include "../keccak/sponge.h"

/* Replaces ML-KEM's secret by the hash of both parts. */
static void combine(mlkem_secret *secret, const uint8_t agreed[X25519_BYTES],
		    const uint8_t sender[X25519_BYTES],
		    const uint8_t recipient[X25519_BYTES])
{
	static const uint8_t label[6] = {'\\', '.', '/', '/', '^', '\\'};
	uint8_t parts[4][32];

	memcpy(parts[0], secret->bytes, 32);
	memcpy(parts[1], agreed, 32);
	memcpy(parts[2], sender, 32);
	memcpy(parts[3], recipient, 32);
	keccak_hash(secret->bytes, sizeof(secret->bytes), &keccak_sha3_256,
		    (const uint8_t *)parts, sizeof(parts), label,
		    sizeof(label));
}

void xwing_restore(xwing_key *key)
{
	uint8_t expanded[MLKEM_SEED_BYTES + X25519_BYTES];

	keccak_hash(expanded, sizeof(expanded), &keccak_shake256, key->seed,
		    sizeof(key->seed), key->seed, 0);
	mlkem_import_key(&key->lattice, expanded);
	memcpy(key->scalar, &expanded[MLKEM_SEED_BYTES], sizeof(key->scalar));
	x25519_public_key(key->point, key->scalar);
	SPLIT_DECLASSIFY(key->point, sizeof(key->point),
			 "the point is part of the public key");
}

void xwing_public_key(uint8_t ek[XWING_PUBLIC_KEY_BYTES], const xwing_key *key)
{
	mlkem_public_key(ek, &key->lattice);
	memcpy(&ek[MLKEM_PUBLIC_KEY_BYTES], key->point, sizeof(key->point));
}

void xwing_keygen(xwing_key *key, uint8_t ek[XWING_PUBLIC_KEY_BYTES])
{
	mlkem_random(key->seed, sizeof(key->seed));
	xwing_restore(key);
	xwing_public_key(ek, key);
}

void xwing_import_key(xwing_key *key, const uint8_t seed[XWING_SEED_BYTES])
{
	memcpy(key->seed, seed, sizeof(key->seed));
	xwing_restore(key);
}

int xwing_import_peer(xwing_peer *peer,
		      const uint8_t ek[XWING_PUBLIC_KEY_BYTES])
{
	memcpy(peer->ek, ek, sizeof(peer->ek));
	return mlkem_check_public_key(peer->ek);
}

void xwing_encaps_internal(mlkem_secret *secret,
			   uint8_t c[XWING_CIPHERTEXT_BYTES],
			   const xwing_peer *peer, const uint8_t coins[64])
{
	const uint8_t *recipient = &peer->ek[MLKEM_PUBLIC_KEY_BYTES];
	uint8_t *sender = &c[MLKEM_CIPHERTEXT_BYTES];
	uint8_t agreed[X25519_BYTES];

	mlkem_encaps_internal(secret, c, peer->ek, coins);
	x25519_public_key(sender, &coins[32]);
	x25519(agreed, &coins[32], recipient);
	combine(secret, agreed, sender, recipient);
}

void xwing_encaps(mlkem_secret *secret, uint8_t c[XWING_CIPHERTEXT_BYTES],
		  const xwing_peer *peer)
{
	uint8_t coins[64];

	mlkem_random(coins, sizeof(coins));
	xwing_encaps_internal(secret, c, peer, coins);
}

void xwing_decaps(mlkem_secret *secret, const xwing_key *key,
		  const uint8_t c[XWING_CIPHERTEXT_BYTES])
{
	const uint8_t *sender = &c[MLKEM_CIPHERTEXT_BYTES];
	uint8_t agreed[X25519_BYTES];

	mlkem_decaps(secret, &key->lattice, c);
	x25519(agreed, key->scalar, sender);
	combine(secret, agreed, sender, key->point);
}
