/*
 * The key service's policy around a KEM: pinned peers and the lock. These
 * are entries of the services whose specs name them. See docs/services/keys.md.
 */
#ifndef SERVICE_KEYS_H
#define SERVICE_KEYS_H

#include "../split_store.h"
#include <stdbool.h>

#include "kem.h"

/* A status, beside those of mlkem.h and split_store.h. */
#define SERVICE_LOCKED 2

typedef struct {
	kem_peer key;
	uint64_t pinned_in; /* the epoch in which it was found pinned, or 0 */
} service_peer;

/* clang-format off */

/* Makes the key that a seed stands for. Fails after the lock. */
int service_import_key(
	kem_key *key,
	const uint8_t seed[KEM_SEED_BYTES]);

/* Takes in a peer's public key. Fails if it is invalid, or after the lock. */
int service_import_peer(
	service_peer *peer,
	const uint8_t ek[KEM_PUBLIC_KEY_BYTES]);

/* Gives a peer's public key. */
void service_peer_public_key(
	uint8_t ek[KEM_PUBLIC_KEY_BYTES],
	const service_peer *peer);

/* Stores a peer's public key under a new name, for every client to use. */
int service_pin(
	const uint8_t *name,
	size_t name_size,
	const uint8_t ek[KEM_PUBLIC_KEY_BYTES]);

/* Removes a pinned peer. */
int service_unpin(
	const uint8_t *name,
	size_t name_size);

/* Opens a pinned peer by its name. */
int service_find_pinned(
	service_peer *peer,
	const uint8_t *name,
	size_t name_size);

/* Gives the name of pinned peer number `index`, from 0. Fails past the last. */
int service_list_pinned(
	uint8_t *name,
	size_t *name_size,
	size_t index);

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

#endif
