/* What a program gets when it writes or prints the private key. */
#include <openssl/bio.h>

#include "key.h"

static void *new_encoder(void *provider)
{
	return provider;
}

static void free_encoder(void *provider)
{
	(void)provider;
}

/* The default provider writes the public key. */
static int encodes(void *provider, int selection)
{
	(void)provider;
	return (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0;
}

static int write_reference(const struct provider *provider, OSSL_CORE_BIO *out,
			   const struct key *key, bool pem)
{
	BIO *file = BIO_new_from_core_bio(provider->own, out);
	struct buffer bytes = {0};
	struct problem problem;
	const int done =
		file && key &&
		reference_write(&bytes, &key->reference, pem, &problem) &&
		BIO_write(file, bytes.data, (int)bytes.size) == (int)bytes.size;

	buffer_free(&bytes);
	BIO_free(file);
	return done;
}

#define ENCODER(name, pem)                                                     \
	static int name(void *provider, OSSL_CORE_BIO *out, const void *key,   \
			const OSSL_PARAM abstract[], int selection,            \
			OSSL_PASSPHRASE_CALLBACK *ask, void *asked)            \
	{                                                                      \
		(void)abstract;                                                \
		(void)ask;                                                     \
		(void)asked;                                                   \
		return encodes(provider, selection) &&                         \
		       write_reference(provider, out, key, pem);               \
	}

ENCODER(encode_pem, true)
ENCODER(encode_der, false)

static int encode_text(void *given, OSSL_CORE_BIO *out, const void *object,
		       const OSSL_PARAM abstract[], int selection,
		       OSSL_PASSPHRASE_CALLBACK *ask, void *asked)
{
	const struct provider *provider = given;
	const struct key *key = object;
	BIO *file = BIO_new_from_core_bio(provider->own, out);
	const int done =
		file && key &&
		BIO_printf(file, "%s key `%s`, in the TA\n",
			   key_scheme(key)->name, key->reference.name) > 0;

	(void)abstract;
	(void)selection;
	(void)ask;
	(void)asked;
	BIO_free(file);
	return done;
}

const OSSL_DISPATCH pem_encoder_functions[] = {
	FUNCTION(ENCODER_NEWCTX, new_encoder),
	FUNCTION(ENCODER_FREECTX, free_encoder),
	FUNCTION(ENCODER_DOES_SELECTION, encodes),
	FUNCTION(ENCODER_ENCODE, encode_pem),
	{0},
};

const OSSL_DISPATCH der_encoder_functions[] = {
	FUNCTION(ENCODER_NEWCTX, new_encoder),
	FUNCTION(ENCODER_FREECTX, free_encoder),
	FUNCTION(ENCODER_DOES_SELECTION, encodes),
	FUNCTION(ENCODER_ENCODE, encode_der),
	{0},
};

const OSSL_DISPATCH text_encoder_functions[] = {
	FUNCTION(ENCODER_NEWCTX, new_encoder),
	FUNCTION(ENCODER_FREECTX, free_encoder),
	FUNCTION(ENCODER_DOES_SELECTION, encodes),
	FUNCTION(ENCODER_ENCODE, encode_text),
	{0},
};
