/* ML-DSA. The host hashes the message and verifies, and the TA signs. */
#include <string.h>

#include "key.h"

/* OpenSSL 3.0's headers lack these. */
#define PARAM_CONTEXT "context-string"
#define PARAM_MU "mu"
#define PARAM_DETERMINISTIC "deterministic"
#define PARAM_ENCODING "message-encoding"
#define PARAM_ENTROPY "test-entropy"

struct signing {
	const struct provider *provider;
	struct key *key;
	uint8_t context[MLDSA_CONTEXT_MAX];
	size_t context_size;
	int input_is_mu;
	bool has_begun;
	mldsa_mu_state state;
	uint8_t mu[MLDSA_MU_BYTES];
	size_t mu_size; /* of the input so far, if that is mu */
};

static void *new_signing(void *provider, const char *properties)
{
	struct signing *signing = allocate(provider, sizeof(*signing));

	(void)properties;
	if (signing)
		signing->provider = provider;
	return signing;
}

static void *duplicate(void *given)
{
	struct signing *copy = OPENSSL_memdup(given, sizeof(*copy));

	if (copy && copy->key)
		key_share(copy->key);
	return copy;
}

static void free_signing(void *given)
{
	struct signing *signing = given;

	key_release(signing->key);
	OPENSSL_clear_free(signing, sizeof(*signing));
}

static const OSSL_PARAM *settable(void *signing, void *provider)
{
	static const OSSL_PARAM known[] = {
		OSSL_PARAM_octet_string(PARAM_CONTEXT, NULL, 0),
		OSSL_PARAM_int(PARAM_MU, NULL),
		OSSL_PARAM_int(PARAM_DETERMINISTIC, NULL),
		OSSL_PARAM_int(PARAM_ENCODING, NULL),
		OSSL_PARAM_END,
	};

	(void)signing;
	(void)provider;
	return known;
}

static bool is_absent_or(const OSSL_PARAM params[], const char *name,
			 int wanted)
{
	const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);
	int value = 0;

	return !param || (OSSL_PARAM_get_int(param, &value) && value == wanted);
}

static int set_params(void *given, const OSSL_PARAM params[])
{
	struct signing *signing = given;
	const OSSL_PARAM *context =
		OSSL_PARAM_locate_const(params, PARAM_CONTEXT);
	const OSSL_PARAM *mu = OSSL_PARAM_locate_const(params, PARAM_MU);
	void *room = signing->context;

	if (!is_absent_or(params, PARAM_DETERMINISTIC, 0) ||
	    OSSL_PARAM_locate_const(params, PARAM_ENTROPY))
		return refuse(
			signing->provider, BAD_PARAMETER,
			"the TA signs only with its own fresh randomness");
	if (!is_absent_or(params, PARAM_ENCODING, 1))
		return refuse(
			signing->provider, BAD_PARAMETER,
			"for another encoding, hash the message and set `mu`");
	if (signing->has_begun && (context || mu))
		return refuse(signing->provider, BAD_PARAMETER,
			      "the message has already begun");
	if (context && !OSSL_PARAM_get_octet_string(context, &room,
						    sizeof(signing->context),
						    &signing->context_size)) {
		signing->context_size = 0;
		return refuse(signing->provider, BAD_PARAMETER,
			      "a context has at most %d bytes",
			      MLDSA_CONTEXT_MAX);
	}
	return !mu || OSSL_PARAM_get_int(mu, &signing->input_is_mu);
}

static const OSSL_PARAM *gettable(void *signing, void *provider)
{
	static const OSSL_PARAM known[] = {
		OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL,
					0),
		OSSL_PARAM_END,
	};

	(void)signing;
	(void)provider;
	return known;
}

static int get_params(void *given, OSSL_PARAM params[])
{
	const struct signing *signing = given;
	OSSL_PARAM *param =
		OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
	uint8_t sequence[2 + sizeof(key_scheme(NULL)->oid)] = {0x30};
	const uint8_t *oid = NULL;

	if (!param || !signing->key)
		return !param;
	oid = key_scheme(signing->key)->oid;
	sequence[1] = 2 + oid[1];
	memcpy(&sequence[2], oid, sequence[1]);
	return OSSL_PARAM_set_octet_string(param, sequence, 2 + sequence[1]);
}

/* Without a key, it begins again with the same one. */
static int start(void *given, void *key, const OSSL_PARAM params[])
{
	struct signing *signing = given;

	if (key) {
		key_share(key);
		key_release(signing->key);
		*signing = (struct signing){.provider = signing->provider,
					    .key = key};
	}
	signing->has_begun = false;
	if (!signing->key ||
	    !scheme_signs(signing->key->reference.public_key[0]))
		return refuse(signing->provider, BAD_PARAMETER,
			      "signatures need an ML-DSA key");
	return set_params(signing, params);
}

static int start_digest(void *given, const char *digest, void *key,
			const OSSL_PARAM params[])
{
	const struct signing *signing = given;

	if (digest && *digest)
		return refuse(signing->provider, BAD_PARAMETER,
			      "ML-DSA takes no digest, and %s was given",
			      digest);
	return start(given, key, params);
}

static int update(void *given, const uint8_t *data, size_t size)
{
	struct signing *signing = given;
	uint8_t key_hash[MLDSA_KEY_HASH_BYTES];

	if (!signing->has_begun) {
		scheme_key_hash(key_hash, signing->key->reference.public_key);
		(void)mldsa_mu_start(&signing->state, key_hash,
				     signing->context, signing->context_size);
		signing->mu_size = 0;
		signing->has_begun = true;
	}
	if (!signing->input_is_mu)
		return !mldsa_mu_add(&signing->state, data, size);
	for (size_t i = 0; i < size && signing->mu_size + i < MLDSA_MU_BYTES;
	     i++)
		signing->mu[signing->mu_size + i] = data[i];
	signing->mu_size += size;
	return 1;
}

/* Takes the message's last piece, and leaves its mu. */
static int conclude(struct signing *signing, const uint8_t *data, size_t size)
{
	const int done = update(signing, data, size);

	signing->has_begun = false;
	if (!signing->input_is_mu)
		return done && !mldsa_mu_finish(signing->mu, &signing->state);
	return signing->mu_size == MLDSA_MU_BYTES ||
	       refuse(signing->provider, BAD_PARAMETER, "mu has %d bytes",
		      MLDSA_MU_BYTES);
}

static int sign(void *given, uint8_t *out, size_t *out_size, size_t room,
		const uint8_t *data, size_t size)
{
	struct signing *signing = given;
	const size_t needed = key_scheme(signing->key)->output_bytes;
	uint8_t signature[IDENTITY_SIGNATURE_BYTES];

	if (out && room < needed)
		return refuse(signing->provider, BAD_PARAMETER,
			      "the signature needs %zu bytes", needed);
	if (out) {
		if (!conclude(signing, data, size) ||
		    !key_sign(signing->key, signature, signing->mu))
			return 0;
		memcpy(out, signature, needed);
	}
	*out_size = needed;
	return 1;
}

static int verify(void *given, const uint8_t *signature, size_t signature_size,
		  const uint8_t *data, size_t size)
{
	struct signing *signing = given;

	if (!conclude(signing, data, size))
		return 0;
	if (signature_size != key_scheme(signing->key)->output_bytes ||
	    !scheme_verify(signature, signing->key->reference.public_key,
			   signing->mu))
		return refuse(signing->provider, BAD_SIGNATURE,
			      "it is not by `%s` for this message and context",
			      signing->key->reference.name);
	return 1;
}

static int sign_final(void *signing, uint8_t *out, size_t *out_size,
		      size_t room)
{
	return sign(signing, out, out_size, room, NULL, 0);
}

static int verify_final(void *signing, const uint8_t *signature, size_t size)
{
	return verify(signing, signature, size, NULL, 0);
}

const OSSL_DISPATCH signature_functions[] = {
	FUNCTION(SIGNATURE_NEWCTX, new_signing),
	FUNCTION(SIGNATURE_DUPCTX, duplicate),
	FUNCTION(SIGNATURE_FREECTX, free_signing),
	FUNCTION(SIGNATURE_SET_CTX_PARAMS, set_params),
	FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, settable),
	FUNCTION(SIGNATURE_GET_CTX_PARAMS, get_params),
	FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, gettable),
	FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, start_digest),
	FUNCTION(SIGNATURE_DIGEST_SIGN_UPDATE, update),
	FUNCTION(SIGNATURE_DIGEST_SIGN_FINAL, sign_final),
	FUNCTION(SIGNATURE_DIGEST_SIGN, sign),
	FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, start_digest),
	FUNCTION(SIGNATURE_DIGEST_VERIFY_UPDATE, update),
	FUNCTION(SIGNATURE_DIGEST_VERIFY_FINAL, verify_final),
	FUNCTION(SIGNATURE_DIGEST_VERIFY, verify),
#ifdef OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT
	FUNCTION(SIGNATURE_SIGN_MESSAGE_INIT, start),
	FUNCTION(SIGNATURE_SIGN, sign),
	FUNCTION(SIGNATURE_VERIFY_MESSAGE_INIT, start),
	FUNCTION(SIGNATURE_VERIFY, verify),
#endif
	{0},
};
