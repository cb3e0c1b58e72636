/*
 * The key service's policy around a KEM: pinned peers and the lock. These
 * are entries of the services whose specs name them. See docs/services/keys.md.
 */
#ifndef SERVICE_KEYS_H
#define SERVICE_KEYS_H

#include <split_store.h>
#include <stdbool.h>

#include "kem.h"

/* A status, beside those of mlkem.h and split_store.h. */
#define SERVICE_LOCKED 2

typedef struct SPLIT_PUBLIC {
	kem_peer key;
	uint64_t pinned_in; /* the epoch in which it was found pinned, or 0 */
} service_peer;

/* clang-format off */

/* Makes the key that a seed stands for. Fails after the lock. */
int service_import_key(
	SPLIT_NEW kem_key *key,
	SPLIT_SECRET SPLIT_CHOSEN("whoever imports a key knows it already")
	const uint8_t seed[KEM_SEED_BYTES]);

/* Takes in a peer's public key. Fails if it is invalid, or after the lock. */
int service_import_peer(
	SPLIT_NEW service_peer *peer,
	SPLIT_CHOSEN("until the lock, the caller picks the peer")
	const uint8_t ek[KEM_PUBLIC_KEY_BYTES]);

/* Gives a peer's public key. */
void service_peer_public_key(
	SPLIT_OUT uint8_t ek[KEM_PUBLIC_KEY_BYTES],
	SPLIT_HANDLE const service_peer *peer);

/*
 * Makes a shared secret and the ciphertext that carries it. After the lock,
 * the peer must be a pinned one.
 */
int service_encaps(
	SPLIT_NEW kem_secret *secret,
	SPLIT_RELEASE("a ciphertext hides its secret (IND-CCA)")
	uint8_t c[KEM_CIPHERTEXT_BYTES],
	SPLIT_HANDLE const service_peer *peer);

/* Stores a peer's public key under a new name, for every client to use. */
int service_pin(
	SPLIT_CHOSEN("the provisioner names the peers")
	SPLIT_LEN(name_size, SPLIT_NAME_MAX) const uint8_t *name,
	size_t name_size,
	SPLIT_CHOSEN("the provisioner picks the peers")
	const uint8_t ek[KEM_PUBLIC_KEY_BYTES]);

/* Removes a pinned peer. */
int service_unpin(
	SPLIT_CHOSEN("the provisioner picks the peers")
	SPLIT_LEN(name_size, SPLIT_NAME_MAX) const uint8_t *name,
	size_t name_size);

/* Opens a pinned peer by its name. */
int service_find_pinned(
	SPLIT_NEW service_peer *peer,
	SPLIT_CHOSEN("any pinned peer may be used")
	SPLIT_LEN(name_size, SPLIT_NAME_MAX) const uint8_t *name,
	size_t name_size);

/* Gives the name of pinned peer number `index`, from 0. Fails past the last. */
int service_list_pinned(
	SPLIT_OUT SPLIT_LEN(name_size, SPLIT_NAME_MAX) uint8_t *name,
	SPLIT_OUT size_t *name_size,
	SPLIT_CHOSEN("names are public") size_t index);

/* clang-format on */

/*
 * Ends provisioning for good: no more pinning, unpinning or importing, and no
 * encapsulation but to pinned peers.
 */
void service_lock(void);

/* Tells whether provisioning has ended. */
bool service_is_locked(void);

/* Tells whether the core would refuse old files, which could undo the lock. */
bool service_resists_rollback(void);

/* These get round the lock, so they are for a caller that has checked its
 * right. */

/* Replaces whatever has this name by a peer, or by nothing if ek is NULL. */
int service_override_pin(const uint8_t *name, size_t name_size,
			 const uint8_t *ek);

/* Removes every pinned peer. */
int service_forget_peers(void);

void service_unlock(void);

#endif
