/* What the device is, and whose commands it obeys.
 * See docs/services/identity.md. */
#ifndef IDENTITY_DEVICE_H
#define IDENTITY_DEVICE_H

#include "keyring.h"

typedef struct {
	/* The fingerprints of the attestation key and of the authority's key.
	 * Each is zeros until it is set. */
	uint8_t id[IDENTITY_FINGERPRINT_BYTES];
	uint8_t authority[IDENTITY_FINGERPRINT_BYTES];
	uint64_t next_command; /* its number */
	uint64_t era;	       /* the resets so far */
} device_state;

/* Persistent, by the spec. */
extern device_state device;

/* Makes the attestation key, unless there is one. Fails after the lock. */
int device_provision(void);

/* clang-format off */

/* Names the ML-DSA key whose commands are obeyed. Fails after the lock. */
int device_set_authority(
	SPLIT_CHOSEN("the provisioner picks the authority")
	const uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES]);

/* Tells what a command for this device must be bound to. */
void device_describe(
	SPLIT_OUT uint8_t id[IDENTITY_FINGERPRINT_BYTES],
	SPLIT_OUT uint8_t authority[IDENTITY_FINGERPRINT_BYTES],
	SPLIT_OUT uint64_t *next_command);

/* Gives the public half of the attestation key. */
int device_attestation_key(
	SPLIT_OUT uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES]);

/* clang-format on */

/* What follows is for other C code in the same program, not for the host. */

/* No entry may give a handle to this key. */
int device_find_key(identity_key *key);

/* Destroys every key and pin, and ends the lock. After a failure, repeat it. */
int device_reset(void);

bool same_fingerprint(const uint8_t a[IDENTITY_FINGERPRINT_BYTES],
		      const uint8_t b[IDENTITY_FINGERPRINT_BYTES]);

#endif
