#include "key.h"

#include <string.h>
#include <unistd.h>

#include "../common/words.h"

/* Not one of the library's errors. */
#define REPLACED ((identity_error) - 1)

/* A TA that has just died may also fail the first new session. */
#define TRIES 3

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct key *all_keys;

static void disconnect(struct key *key)
{
	identity_close_session(key->session);
	key->session = NULL;
}

static identity_error open_session(struct key *key)
{
	const struct reference *reference = &key->reference;

	return identity_open_session_as(&key->session,
					reference->by_group
						? IDENTITY_LOGIN_GROUP
						: IDENTITY_LOGIN_USER,
					reference->group);
}

static identity_error reach(struct key *key)
{
	uint8_t *known = key->reference.public_key;
	uint8_t found[IDENTITY_PUBLIC_KEY_BYTES];
	identity_error error = open_session(key);

	error = error ? error
		      : identity_key_load(key->session, &key->handle,
					  key->reference.name);
	error = error ? error
		      : identity_public_key(key->session, found, key->handle);
	if (!error && !known[0])
		memcpy(known, found, sizeof(found));
	else if (!error && memcmp(known, found, sizeof(found)) != 0)
		error = REPLACED;
	if (error)
		disconnect(key);
	return error;
}

static int explain(const struct key *key, identity_error error)
{
	const struct reference *reference = &key->reference;
	const char *words = error == IDENTITY_ERROR_FAILED
				    ? status_words(identity_last_status())
				    : NULL;

	if (error == REPLACED)
		words = "another key now has this name";
	return refuse(key->provider, TA_FAILED, "`%s` of %s %u: %s",
		      reference->name, reference->by_group ? "group" : "user",
		      reference->by_group ? reference->group : geteuid(),
		      words ? words : identity_strerror(error));
}

static void before_fork(void)
{
	pthread_mutex_lock(&list_lock);
	for (struct key *key = all_keys; key; key = key->next)
		pthread_mutex_lock(&key->lock);
}

static void after_fork(void)
{
	for (struct key *key = all_keys; key; key = key->next)
		pthread_mutex_unlock(&key->lock);
	pthread_mutex_unlock(&list_lock);
}

/*
 * A session does not survive a fork. Root's child may be about to become a user
 * who cannot reach the key, so it connects now. Any other does at its first
 * use.
 */
static void in_child(void)
{
	for (struct key *key = all_keys; key; key = key->next) {
		const bool was_connected = key->session != NULL;

		disconnect(key);
		if (was_connected && !geteuid())
			(void)reach(key);
	}
	after_fork();
}

static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork, in_child);
}

static struct key *new_key(const struct provider *provider,
			   const struct reference *reference)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct key *key = allocate(provider, sizeof(*key));

	if (!key)
		return NULL;
	key->provider = provider;
	key->reference = *reference;
	key->users = 1;
	pthread_mutex_init(&key->lock, NULL);
	pthread_once(&once, watch_forks);
	return key;
}

/* Lists a new key, or frees it after an error. */
static struct key *conclude(struct key *key, identity_error error)
{
	if (error)
		explain(key, error);
	else if (key->reference.public_key[0] >= IDENTITY_X_WING)
		refuse(key->provider, BAD_REFERENCE,
		       "OpenSSL has no keys of the type of `%s`",
		       key->reference.name);
	else {
		pthread_mutex_lock(&list_lock);
		key->next = all_keys;
		all_keys = key;
		pthread_mutex_unlock(&list_lock);
		return key;
	}
	key_release(key);
	return NULL;
}

struct key *key_open(const struct provider *provider,
		     const struct reference *reference)
{
	struct key *key = new_key(provider, reference);
	identity_error error = IDENTITY_OK;

	if (!key)
		return NULL;
	/* The program may give up its user before it signs, so this is tried in
	 * any case. */
	error = reach(key);
	/* A server's master may lack a key that its workers have, so a use will
	 * tell. */
	return conclude(key, reference->public_key[0] ? IDENTITY_OK : error);
}

struct key *key_generate(const struct provider *provider,
			 const struct reference *reference, uint8_t type,
			 uint8_t use)
{
	struct key *key = new_key(provider, reference);
	identity_error error = IDENTITY_OK;

	if (!key)
		return NULL;
	error = open_session(key);
	error = error ? error
		      : identity_keygen(key->session, &key->handle, type, use);
	error = error ? error
		      : identity_public_key(key->session,
					    key->reference.public_key,
					    key->handle);
	error = error ? error
		      : identity_key_store(key->session, key->handle,
					   reference->name);
	return conclude(key, error);
}

int key_check(const struct key *key)
{
	struct key again = {.provider = key->provider,
			    .reference = key->reference};
	const identity_error error = reach(&again);

	disconnect(&again);
	return error ? explain(key, error) : 1;
}

struct key *key_share(struct key *key)
{
	key->users++;
	return key;
}

void key_release(struct key *key)
{
	if (!key || --key->users)
		return;
	pthread_mutex_lock(&list_lock);
	for (struct key **link = &all_keys; *link; link = &(*link)->next)
		if (*link == key) {
			*link = key->next;
			break;
		}
	pthread_mutex_unlock(&list_lock);
	disconnect(key);
	pthread_mutex_destroy(&key->lock);
	OPENSSL_free(key);
}

typedef identity_error entry(identity_session *session, uint8_t *out,
			     identity_key_handle key, const uint8_t *in);

static int call(struct key *key, entry *function, uint8_t *out,
		const uint8_t *in)
{
	identity_error error = IDENTITY_OK;

	pthread_mutex_lock(&key->lock);
	for (int tries = 0; tries < TRIES; tries++) {
		error = key->session ? IDENTITY_OK : reach(key);
		error = error ? error
			      : function(key->session, out, key->handle, in);
		if (error != IDENTITY_ERROR_DEAD &&
		    error != IDENTITY_ERROR_FORKED)
			break;
		disconnect(key);
	}
	pthread_mutex_unlock(&key->lock);
	return error ? explain(key, error) : 1;
}

int key_sign(struct key *key, uint8_t out[IDENTITY_SIGNATURE_BYTES],
	     const uint8_t mu[MLDSA_MU_BYTES])
{
	return call(key, identity_sign, out, mu);
}

int key_decapsulate(struct key *key, uint8_t out[IDENTITY_SECRET_BYTES],
		    const uint8_t c[IDENTITY_CIPHERTEXT_BYTES])
{
	return call(key, identity_decaps, out, c);
}
