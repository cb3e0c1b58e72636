/* ML-KEM. The host encapsulates, and the TA decapsulates. */
#include <string.h>
#include <sys/random.h>

#include "key.h"

struct exchange {
	const struct provider *provider;
	struct key *key;
};

static void *new_exchange(void *provider)
{
	struct exchange *exchange = allocate(provider, sizeof(*exchange));

	if (exchange)
		exchange->provider = provider;
	return exchange;
}

static void free_exchange(void *given)
{
	struct exchange *exchange = given;

	key_release(exchange->key);
	OPENSSL_free(exchange);
}

static int start(void *given, void *key, const OSSL_PARAM params[])
{
	struct exchange *exchange = given;

	(void)params;
	if (!key ||
	    !scheme_is_kem(((struct key *)key)->reference.public_key[0]))
		return refuse(exchange->provider, BAD_PARAMETER,
			      "this needs an ML-KEM key");
	key_share(key);
	key_release(exchange->key);
	exchange->key = key;
	return 1;
}

static int encapsulate(void *given, uint8_t *c, size_t *c_size, uint8_t *secret,
		       size_t *secret_size)
{
	const struct exchange *exchange = given;
	const identity_scheme *scheme = key_scheme(exchange->key);
	uint8_t coins[64];

	if (c && (!secret || (c_size && *c_size < scheme->output_bytes) ||
		  (secret_size && *secret_size < IDENTITY_SECRET_BYTES)))
		return refuse(exchange->provider, BAD_PARAMETER,
			      "%s needs %d bytes, and %d for the secret",
			      scheme->name, scheme->output_bytes,
			      IDENTITY_SECRET_BYTES);
	if (c_size)
		*c_size = scheme->output_bytes;
	if (secret_size)
		*secret_size = IDENTITY_SECRET_BYTES;
	if (!c)
		return 1;
	if (getentropy(coins, sizeof(coins)))
		return refuse(exchange->provider, NO_ENTROPY,
			      "getentropy failed");
	scheme_encaps(secret, c, exchange->key->reference.public_key, coins);
	OPENSSL_cleanse(coins, sizeof(coins));
	return 1;
}

static int decapsulate(void *given, uint8_t *out, size_t *out_size,
		       const uint8_t *in, size_t size)
{
	const struct exchange *exchange = given;
	const identity_scheme *scheme = key_scheme(exchange->key);
	uint8_t c[IDENTITY_CIPHERTEXT_BYTES] = {0};

	if (out && out_size && *out_size < IDENTITY_SECRET_BYTES)
		return refuse(exchange->provider, BAD_PARAMETER,
			      "the secret needs %d bytes",
			      IDENTITY_SECRET_BYTES);
	if (out_size)
		*out_size = IDENTITY_SECRET_BYTES;
	if (!out)
		return 1;
	if (size != scheme->output_bytes || size > sizeof(c))
		return refuse(exchange->provider, BAD_PARAMETER,
			      "a ciphertext of %s has %d bytes", scheme->name,
			      scheme->output_bytes);
	memcpy(c, in, size);
	return key_decapsulate(exchange->key, out, c);
}

const OSSL_DISPATCH kem_functions[] = {
	FUNCTION(KEM_NEWCTX, new_exchange),
	FUNCTION(KEM_FREECTX, free_exchange),
	FUNCTION(KEM_ENCAPSULATE_INIT, start),
	FUNCTION(KEM_ENCAPSULATE, encapsulate),
	FUNCTION(KEM_DECAPSULATE_INIT, start),
	FUNCTION(KEM_DECAPSULATE, decapsulate),
	{0},
};
