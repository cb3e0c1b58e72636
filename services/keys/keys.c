#include "keys.h"

#include <split_tee.h>

SPLIT_STORE(peer, service_peer);

/* Persistent, by the spec. */
static bool locked;

/*
 * Each unpinning starts a new epoch, so that a handle which outlives its pin
 * is of no use after the lock. Like handles, epochs end with the TA.
 */
static uint64_t epoch = 1;

int service_import_key(kem_key *key, const uint8_t seed[KEM_SEED_BYTES])
{
	if (locked)
		return SERVICE_LOCKED;
	kem_import_key(key, seed);
	return 0;
}

int service_import_peer(service_peer *peer,
			const uint8_t ek[KEM_PUBLIC_KEY_BYTES])
{
	if (locked)
		return SERVICE_LOCKED;
	peer->pinned_in = 0;
	return kem_import_peer(&peer->key, ek);
}

void service_peer_public_key(uint8_t ek[KEM_PUBLIC_KEY_BYTES],
			     const service_peer *peer)
{
	memcpy(ek, peer->key.ek, sizeof(peer->key.ek));
}

int service_encaps(kem_secret *secret, uint8_t c[KEM_CIPHERTEXT_BYTES],
		   const service_peer *peer)
{
	if (locked && peer->pinned_in != epoch)
		return SERVICE_LOCKED;
	kem_encaps(secret, c, &peer->key);
	return 0;
}

int service_pin(const uint8_t *name, size_t name_size,
		const uint8_t ek[KEM_PUBLIC_KEY_BYTES])
{
	service_peer peer;
	int status = service_import_peer(&peer, ek);

	if (status)
		return status;
	return split_keep_peer(&peer, name, name_size);
}

int service_unpin(const uint8_t *name, size_t name_size)
{
	if (locked)
		return SERVICE_LOCKED;
	epoch++;
	return split_remove_peer(name, name_size);
}

int service_find_pinned(service_peer *peer, const uint8_t *name,
			size_t name_size)
{
	int status = split_find_peer(peer, name, name_size);

	peer->pinned_in = epoch;
	return status;
}

int service_list_pinned(uint8_t *name, size_t *name_size, size_t index)
{
	return split_list_peer(name, name_size, index);
}

int service_override_pin(const uint8_t *name, size_t name_size,
			 const uint8_t *ek)
{
	service_peer peer = {0};
	int status = ek ? kem_import_peer(&peer.key, ek) : 0;

	if (status)
		return status;
	epoch++;
	status = split_remove_peer(name, name_size);
	if (status && status != SPLIT_STORE_NOT_FOUND)
		return status;
	return ek ? split_keep_peer(&peer, name, name_size) : 0;
}

int service_forget_peers(void)
{
	epoch++;
	return split_remove_every_peer();
}

void service_unlock(void)
{
	locked = false;
}

void service_lock(void)
{
	locked = true;
}

bool service_is_locked(void)
{
	return locked;
}

bool service_resists_rollback(void)
{
	return split_resists_rollback();
}
