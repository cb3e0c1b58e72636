/* The two ways to a key: its URI, and its reference file. */
#include <openssl/core_object.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/store.h>
#include <string.h>

#include "key.h"

#define REFERENCE_MAX 4096

/* Hands a key to OpenSSL, which takes its own share. */
static int announce(const struct provider *provider,
		    const struct reference *reference, OSSL_CALLBACK *callback,
		    void *argument)
{
	struct key *key = key_open(provider, reference);
	int type = OSSL_OBJECT_PKEY;
	int done = 0;

	if (key) {
		const OSSL_PARAM params[] = {
			OSSL_PARAM_construct_int(OSSL_OBJECT_PARAM_TYPE, &type),
			OSSL_PARAM_construct_utf8_string(
				OSSL_OBJECT_PARAM_DATA_TYPE,
				(char *)key_scheme(key)->name, 0),
			OSSL_PARAM_construct_octet_string(
				OSSL_OBJECT_PARAM_REFERENCE, (void *)&key,
				sizeof(struct key *)),
			OSSL_PARAM_END,
		};

		done = callback(params, argument);
	}
	key_release(key);
	return done;
}

struct store {
	const struct provider *provider;
	struct reference reference;
	bool is_at_end;
};

static void *open_store(void *provider, const char *uri)
{
	struct store *store = allocate(provider, sizeof(*store));
	struct problem problem;

	if (!store)
		return NULL;
	store->provider = provider;
	if (reference_from_uri(&store->reference, uri, &problem))
		return store;
	refuse(provider, BAD_REFERENCE, "%s %s", uri, problem.text);
	OPENSSL_free(store);
	return NULL;
}

static int load(void *given, OSSL_CALLBACK *callback, void *argument,
		OSSL_PASSPHRASE_CALLBACK *ask, void *asked)
{
	struct store *store = given;

	(void)ask;
	(void)asked;
	store->is_at_end = true;
	return announce(store->provider, &store->reference, callback, argument);
}

static int is_at_end(void *given)
{
	return ((struct store *)given)->is_at_end;
}

static int close_store(void *store)
{
	OPENSSL_free(store);
	return 1;
}

const OSSL_DISPATCH store_functions[] = {
	FUNCTION(STORE_OPEN, open_store),
	FUNCTION(STORE_LOAD, load),
	FUNCTION(STORE_EOF, is_at_end),
	FUNCTION(STORE_CLOSE, close_store),
	{0},
};

/* A decoder needs no state. It sees every file, and returns 1 for another's. */
static void *new_decoder(void *provider)
{
	return provider;
}

static void free_decoder(void *provider)
{
	(void)provider;
}

/* It reads one block, as the default decoder does, so that the next is not
 * lost. */
static int decode_pem(void *given, OSSL_CORE_BIO *in, int selection,
		      OSSL_CALLBACK *callback, void *argument,
		      OSSL_PASSPHRASE_CALLBACK *ask, void *asked)
{
	const struct provider *provider = given;
	BIO *file = BIO_new_from_core_bio(provider->own, in);
	char *label = NULL;
	char *header = NULL;
	uint8_t *der = NULL;
	long size = 0;
	int done = 1;

	(void)selection;
	(void)ask;
	(void)asked;
	ERR_set_mark();
	if (!file || !PEM_read_bio(file, &label, &header, &der, &size))
		size = 0;
	ERR_pop_to_mark();
	if (size && !strcmp(label, REFERENCE_LABEL)) {
		const OSSL_PARAM params[] = {
			OSSL_PARAM_construct_octet_string(
				OSSL_OBJECT_PARAM_DATA, der, size),
			OSSL_PARAM_construct_utf8_string(
				OSSL_OBJECT_PARAM_DATA_STRUCTURE,
				REFERENCE_SCHEME, 0),
			OSSL_PARAM_END,
		};
		struct reference reference;
		struct problem problem;

		done = reference_from_der(&reference, (struct bytes){der, size},
					  &problem)
			       ? callback(params, argument)
			       : refuse(provider, BAD_REFERENCE, "the file %s",
					problem.text);
	}
	OPENSSL_clear_free(der, size);
	OPENSSL_free(header);
	OPENSSL_free(label);
	BIO_free(file);
	return done;
}

static int decode_der(void *given, OSSL_CORE_BIO *in, int selection,
		      OSSL_CALLBACK *callback, void *argument,
		      OSSL_PASSPHRASE_CALLBACK *ask, void *asked)
{
	const struct provider *provider = given;
	BIO *file = BIO_new_from_core_bio(provider->own, in);
	uint8_t der[REFERENCE_MAX];
	const int size = file ? BIO_read(file, der, sizeof(der)) : 0;
	struct reference reference;
	struct problem problem;
	const bool is_ours =
		size > 0 &&
		reference_from_der(&reference, (struct bytes){der, size},
				   &problem);

	(void)selection;
	(void)ask;
	(void)asked;
	OPENSSL_cleanse(der, sizeof(der));
	BIO_free(file);
	return !is_ours || announce(provider, &reference, callback, argument);
}

static int decodes(void *provider, int selection)
{
	(void)provider;
	return !selection || selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
}

const OSSL_DISPATCH pem_decoder_functions[] = {
	FUNCTION(DECODER_NEWCTX, new_decoder),
	FUNCTION(DECODER_FREECTX, free_decoder),
	FUNCTION(DECODER_DECODE, decode_pem),
	{0},
};

const OSSL_DISPATCH der_decoder_functions[] = {
	FUNCTION(DECODER_NEWCTX, new_decoder),
	FUNCTION(DECODER_FREECTX, free_decoder),
	FUNCTION(DECODER_DOES_SELECTION, decodes),
	FUNCTION(DECODER_DECODE, decode_der),
	{0},
};
