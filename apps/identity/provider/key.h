/* A key in the TA, and the session that reaches it. Threads may share one. */
#ifndef IDENTITY_PROVIDER_KEY_H
#define IDENTITY_PROVIDER_KEY_H

#include <pthread.h>

#include "../common/reference.h"
#include "provider.h"

struct key {
	const struct provider *provider;
	struct reference reference;
	_Atomic int users;
	struct key *next;

	pthread_mutex_t lock; /* over what follows */
	identity_session *session;
	identity_key_handle handle;
};

/*
 * Each gives NULL, with an error, if it fails. A reference that has its public
 * key needs no TA until the key is used.
 */
struct key *key_open(const struct provider *provider,
		     const struct reference *reference);
struct key *key_generate(const struct provider *provider,
			 const struct reference *reference, uint8_t type,
			 uint8_t use);

/* Whether the TA still stores this key under its name. */
int key_check(const struct key *key);

struct key *key_share(struct key *key);
void key_release(struct key *key);

/* The signature, or the secret, of the key's type. Each returns 1 or 0. */
int key_sign(struct key *key, uint8_t out[IDENTITY_SIGNATURE_BYTES],
	     const uint8_t mu[MLDSA_MU_BYTES]);
int key_decapsulate(struct key *key, uint8_t out[IDENTITY_SECRET_BYTES],
		    const uint8_t c[IDENTITY_CIPHERTEXT_BYTES]);

static inline const identity_scheme *key_scheme(const struct key *key)
{
	return scheme_of(key->reference.public_key[0]);
}

#endif
