/* The provider's entry point, and what it offers. */
#include "provider.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#define OURS "provider=identity"
#define ML_DSA_44 "ML-DSA-44:MLDSA44:2.16.840.1.101.3.4.3.17:id-ml-dsa-44"
#define ML_DSA_65 "ML-DSA-65:MLDSA65:2.16.840.1.101.3.4.3.18:id-ml-dsa-65"
#define ML_DSA_87 "ML-DSA-87:MLDSA87:2.16.840.1.101.3.4.3.19:id-ml-dsa-87"
#define ML_KEM_768                                                             \
	"ML-KEM-768:MLKEM768:2.16.840.1.101.3.4.4.2:id-alg-ml-kem-768"
#define ML_KEM_1024                                                            \
	"ML-KEM-1024:MLKEM1024:2.16.840.1.101.3.4.4.3:id-alg-ml-kem-1024"

/* clang-format off */
#define SIGNERS(properties, functions) \
	{ML_DSA_44, OURS properties, functions, NULL}, \
	{ML_DSA_65, OURS properties, functions, NULL}, \
	{ML_DSA_87, OURS properties, functions, NULL}
#define KEMS(properties, functions) \
	{ML_KEM_768, OURS properties, functions, NULL}, \
	{ML_KEM_1024, OURS properties, functions, NULL}
#define ALL(properties, functions) \
	SIGNERS(properties, functions), KEMS(properties, functions)
/* clang-format on */

static const OSSL_ALGORITHM keys[] = {
	{ML_DSA_44, OURS, keymgmt_functions[0], NULL},
	{ML_DSA_65, OURS, keymgmt_functions[1], NULL},
	{ML_DSA_87, OURS, keymgmt_functions[2], NULL},
	{ML_KEM_768, OURS, keymgmt_functions[3], NULL},
	{ML_KEM_1024, OURS, keymgmt_functions[4], NULL},
	{0},
};

static const OSSL_ALGORITHM signatures[] = {SIGNERS("", signature_functions),
					    {0}};
static const OSSL_ALGORITHM kems[] = {KEMS("", kem_functions), {0}};
static const OSSL_ALGORITHM stores[] = {
	{"identity", OURS, store_functions, NULL}, {0}};

static const OSSL_ALGORITHM decoders[] = {
	{"DER", OURS ",input=pem", pem_decoder_functions, NULL},
	ALL(",input=der,structure=identity", der_decoder_functions),
	{0},
};

/* A program that writes the private key gets its reference. */
static const OSSL_ALGORITHM encoders[] = {
	ALL(",output=pem,structure=PrivateKeyInfo", pem_encoder_functions),
	ALL(",output=der,structure=PrivateKeyInfo", der_encoder_functions),
	ALL(",output=text", text_encoder_functions),
	{0},
};

int refuse(const struct provider *provider, enum reason reason,
	   const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	provider->new_error(provider->handle);
	provider->set_error(provider->handle, reason, format, arguments);
	va_end(arguments);
	return 0;
}

void *allocate(const struct provider *provider, size_t size)
{
	void *memory = OPENSSL_zalloc(size);

	if (!memory)
		refuse(provider, NO_MEMORY, "%zu bytes", size);
	return memory;
}

static const OSSL_ITEM *get_reasons(void *provider)
{
	static const OSSL_ITEM reasons[] = {
		{NO_MEMORY, "out of memory"},
		{NO_ENTROPY, "no entropy"},
		{BAD_REFERENCE, "bad reference to a key"},
		{BAD_PARAMETER, "bad parameter"},
		{TA_FAILED, "cannot use the key in the TA"},
		{BAD_SIGNATURE, "bad signature"},
		{0},
	};

	(void)provider;
	return reasons;
}

/*
 * Of two providers with one algorithm, OpenSSL takes the one that it asked
 * first. Were that this one, programs would lose ML-DSA and ML-KEM for keys in
 * files, and TLS its groups. So the others are asked before this one answers.
 */
static void let_others_answer(OSSL_LIB_CTX *parent, int operation)
{
	ERR_set_mark();
	if (operation == OSSL_OP_KEYMGMT)
		EVP_KEYMGMT_free(EVP_KEYMGMT_fetch(parent, "ML-DSA-65",
						   "provider!=identity"));
	else if (operation == OSSL_OP_SIGNATURE)
		EVP_SIGNATURE_free(EVP_SIGNATURE_fetch(parent, "ML-DSA-65",
						       "provider!=identity"));
	else if (operation == OSSL_OP_KEM)
		EVP_KEM_free(EVP_KEM_fetch(parent, "ML-KEM-768",
					   "provider!=identity"));
	ERR_pop_to_mark();
}

static const OSSL_ALGORITHM *query(void *given, int operation, int *no_cache)
{
	static _Thread_local bool is_waiting;
	const struct provider *provider = given;

	/* This also tells OpenSSL to ask again. */
	*no_cache = is_waiting;
	if (is_waiting)
		return NULL;
	if (provider->shares_libcrypto) {
		is_waiting = true;
		let_others_answer(provider->parent, operation);
		is_waiting = false;
	}
	switch (operation) {
	case OSSL_OP_KEYMGMT:
		return keys;
	case OSSL_OP_SIGNATURE:
		return signatures;
	case OSSL_OP_KEM:
		return kems;
	case OSSL_OP_STORE:
		return stores;
	case OSSL_OP_DECODER:
		return decoders;
	case OSSL_OP_ENCODER:
		return encoders;
	default:
		return NULL;
	}
}

static const OSSL_PARAM *gettable(void *provider)
{
	static const OSSL_PARAM known[] = {
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
		OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
		OSSL_PARAM_END,
	};

	(void)provider;
	return known;
}

static int get_params(void *provider, OSSL_PARAM params[])
{
	OSSL_PARAM *name = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_NAME);
	OSSL_PARAM *version =
		OSSL_PARAM_locate(params, OSSL_PROV_PARAM_VERSION);
	OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);

	(void)provider;
	return (!name ||
		OSSL_PARAM_set_utf8_ptr(name, "Keys in the identity TA")) &&
	       (!version || OSSL_PARAM_set_utf8_ptr(version, "1")) &&
	       (!status || OSSL_PARAM_set_int(status, 1));
}

static void tear_down(void *given)
{
	struct provider *provider = given;

	OSSL_LIB_CTX_free(provider->own);
	OPENSSL_free(provider);
}

__attribute__((visibility("default"))) int
OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
		   const OSSL_DISPATCH **out, void **context)
{
	static const OSSL_DISPATCH functions[] = {
		FUNCTION(PROVIDER_TEARDOWN, tear_down),
		FUNCTION(PROVIDER_QUERY_OPERATION, query),
		FUNCTION(PROVIDER_GET_REASON_STRINGS, get_reasons),
		FUNCTION(PROVIDER_GETTABLE_PARAMS, gettable),
		FUNCTION(PROVIDER_GET_PARAMS, get_params),
		{0},
	};
	struct provider provider = {.handle = handle};

	for (const OSSL_DISPATCH *each = in; each->function_id; each++) {
		if (each->function_id == OSSL_FUNC_CORE_NEW_ERROR)
			provider.new_error = OSSL_FUNC_core_new_error(each);
		else if (each->function_id == OSSL_FUNC_CORE_VSET_ERROR)
			provider.set_error = OSSL_FUNC_core_vset_error(each);
		else if (each->function_id == OSSL_FUNC_CORE_GET_LIBCTX)
			provider.parent =
				(OSSL_LIB_CTX *)OSSL_FUNC_core_get_libctx(each)(
					handle);
		else if (each->function_id == OSSL_FUNC_CRYPTO_MALLOC)
			provider.shares_libcrypto =
				OSSL_FUNC_CRYPTO_malloc(each) == CRYPTO_malloc;
	}
	if (!provider.new_error || !provider.set_error)
		return 0;
	provider.own = OSSL_LIB_CTX_new_from_dispatch(handle, in);
	*context = provider.own ? OPENSSL_memdup(&provider, sizeof(provider))
				: NULL;
	*out = functions;
	if (!*context)
		OSSL_LIB_CTX_free(provider.own);
	return *context != NULL;
}
