/* The pinned credentials, which are the only peers, and the lock on them. */
#ifndef EDHOC_PEERS_H
#define EDHOC_PEERS_H

#include "credential.h"

/* clang-format off */

/* Trusts a credential. Fails if one of its key type and kid is pinned. */
SPLIT_ENTRY int pin(
	SPLIT_CHOSEN("the provisioner picks the peers")
	SPLIT_LEN(size, EDHOC_CREDENTIAL_MAX) const uint8_t *encoded,
	size_t size);

/* Removes a pinned credential. Unfinished handshakes with that peer fail. */
SPLIT_ENTRY int unpin(
	SPLIT_CHOSEN("the provisioner picks the peers") uint32_t key_type,
	SPLIT_CHOSEN("the provisioner picks the peers")
	SPLIT_LEN(kid_size, EDHOC_ID_MAX) const uint8_t *kid,
	size_t kid_size);

/* Names pinned credential number `index`, from 0. Fails past the last. */
SPLIT_ENTRY int list_pinned(
	SPLIT_OUT uint32_t *key_type,
	SPLIT_OUT SPLIT_LEN(kid_size, EDHOC_ID_MAX) uint8_t *kid,
	SPLIT_OUT size_t *kid_size,
	SPLIT_CHOSEN("kids are public") size_t index);

/* clang-format on */

/* Ends provisioning for good: no more pinning, unpinning or importing. */
SPLIT_ENTRY void lock(void);

/* Tells whether provisioning has ended. */
SPLIT_ENTRY bool is_locked(void);

/* Loads a pinned credential into a zeroed party. */
void find_pinned(int *status, party *who, uint8_t key_type,
		 const identifier *kid);

#endif
