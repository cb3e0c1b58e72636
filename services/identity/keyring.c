#include "keyring.h"

#include "../keys/keys.h"
#include "device.h"

static int start_key(identity_key *key, uint8_t type, uint8_t origin,
		     uint8_t use)
{
	if (!scheme_of(type))
		return IDENTITY_WRONG_TYPE;
	if (use >
	    (scheme_is_kem(type) ? IDENTITY_OPENS_BACKUPS : IDENTITY_MAY_LEAVE))
		return IDENTITY_WRONG_USE;
	key->era = device.era;
	key->type = type;
	key->origin = origin;
	key->use = use;
	return 0;
}

int keyring_make_key(identity_key *key, uint8_t type, uint8_t use)
{
	identity_random(key->seed, sizeof(key->seed));
	return start_key(key, type, IDENTITY_MADE_INSIDE, use);
}

void keyring_set_seed(identity_key *key,
		      const uint8_t seed[IDENTITY_SEED_BYTES])
{
	memcpy(key->seed, seed, sizeof(key->seed));
}

int keyring_import(identity_key *key, uint8_t type, uint8_t use,
		   const uint8_t seed[IDENTITY_SEED_BYTES])
{
	const int status = service_import_key(key, seed);

	return status ? status : start_key(key, type, IDENTITY_IMPORTED, use);
}

int keyring_check_key(const identity_key *key)
{
	if (key->era != device.era)
		return IDENTITY_DESTROYED;
	return scheme_of(key->type) ? 0 : IDENTITY_WRONG_TYPE;
}

int keyring_facts_of(uint32_t *type, uint32_t *origin, uint32_t *use,
		     const identity_key *key)
{
	*type = key->type;
	*origin = key->origin;
	*use = key->use;
	return keyring_check_key(key);
}

int keyring_public_half(uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
			const identity_key *key)
{
	const int status = keyring_check_key(key);

	if (status)
		return status;
	scheme_public_key(public_key, key->type, key->seed);
	return 0;
}

int keyring_sign_mu(uint8_t signature[IDENTITY_SIGNATURE_BYTES],
		    const identity_key *key, const uint8_t mu[MLDSA_MU_BYTES])
{
	const int status = keyring_check_key(key);

	if (status)
		return status;
	if (!scheme_signs(key->type))
		return IDENTITY_WRONG_TYPE;
	return scheme_sign(signature, key->type, key->seed, mu)
		       ? 0
		       : IDENTITY_GAVE_UP;
}

int keyring_decaps(uint8_t secret[IDENTITY_SECRET_BYTES],
		   const identity_key *key,
		   const uint8_t c[IDENTITY_CIPHERTEXT_BYTES])
{
	const int status = keyring_check_key(key);

	if (status)
		return status;
	if (!scheme_is_kem(key->type))
		return IDENTITY_WRONG_TYPE;
	/* Or the host could read the backups that are sent to it. */
	if (key->use == IDENTITY_OPENS_BACKUPS)
		return IDENTITY_WRONG_USE;
	scheme_decaps(secret, key->type, key->seed, c);
	return 0;
}

int keyring_check_peer(identity_peer *peer,
		       const uint8_t ek[IDENTITY_PUBLIC_KEY_BYTES])
{
	memcpy(peer->ek, ek, sizeof(peer->ek));
	if (!scheme_is_kem(peer->ek[0]))
		return IDENTITY_WRONG_TYPE;
	return scheme_is_valid(peer->ek) ? 0 : IDENTITY_INVALID_KEY;
}

void keyring_encaps(identity_secret *secret,
		    uint8_t c[IDENTITY_CIPHERTEXT_BYTES],
		    const identity_peer *peer)
{
	uint8_t coins[64];

	identity_random(coins, sizeof(coins));
	scheme_encaps(secret->bytes, c, peer->ek, coins);
}
