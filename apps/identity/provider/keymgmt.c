/* What OpenSSL may know of a key, and how it makes one. */
#include <string.h>

#include "../common/words.h"
#include "key.h"

#define PARAM_NAME "name"
#define PARAM_GID "gid"
#define PARAM_USE "use"

/* The store and the decoder pass a pointer to their key. */
static void *load(const void *reference, size_t size)
{
	return size == sizeof(struct key *)
		       ? key_share(*(struct key *const *)reference)
		       : NULL;
}

static void *duplicate(const void *key, int selection)
{
	(void)selection;
	return key_share((struct key *)key);
}

static int has(const void *key, int selection)
{
	(void)selection;
	return key != NULL;
}

static int validate(const void *key, int selection, int depth)
{
	(void)depth;
	return !(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) || key_check(key);
}

/* To refuse the private half is what makes OpenSSL sign through this provider.
 */
static int export(void *given, int selection, OSSL_CALLBACK *callback,
		  void *argument)
{
	struct key *key = given;
	const OSSL_PARAM params[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY,
					&key->reference.public_key[1],
					key_scheme(key)->public_bytes),
		OSSL_PARAM_END,
	};

	return !(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) &&
	       callback(params, argument);
}

static const OSSL_PARAM *export_types(int selection)
{
	static const OSSL_PARAM known[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
		OSSL_PARAM_END,
	};

	(void)selection;
	return known;
}

static const OSSL_PARAM *gettable(void *provider)
{
	static const OSSL_PARAM known[] = {
		OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
		OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
		OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
		OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL,
				       0),
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
		OSSL_PARAM_END,
	};

	(void)provider;
	return known;
}

static int set_int(OSSL_PARAM params[], const char *name, int value)
{
	OSSL_PARAM *param = OSSL_PARAM_locate(params, name);

	return !param || OSSL_PARAM_set_int(param, value);
}

static int get_params(void *given, OSSL_PARAM params[])
{
	/* For each type, as the default provider answers. */
	static const struct {
		int bits;
		int security;
	} sizes[] = {{10496, 128},
		     {15616, 192},
		     {20736, 256},
		     {768, 192},
		     {1024, 256}};
	const struct key *key = given;
	const uint8_t *public_key = key->reference.public_key;
	OSSL_PARAM *digest =
		OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_MANDATORY_DIGEST);
	OSSL_PARAM *bytes = OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_PUB_KEY);

	return set_int(params, OSSL_PKEY_PARAM_BITS,
		       sizes[public_key[0] - 1].bits) &&
	       set_int(params, OSSL_PKEY_PARAM_SECURITY_BITS,
		       sizes[public_key[0] - 1].security) &&
	       set_int(params, OSSL_PKEY_PARAM_MAX_SIZE,
		       key_scheme(key)->output_bytes) &&
	       (!digest || OSSL_PARAM_set_utf8_string(digest, "")) &&
	       (!bytes ||
		OSSL_PARAM_set_octet_string(bytes, &public_key[1],
					    key_scheme(key)->public_bytes));
}

struct recipe {
	const struct provider *provider;
	struct reference reference;
	uint8_t type;
	uint8_t use;
};

static const OSSL_PARAM *settable(void *recipe, void *provider)
{
	static const OSSL_PARAM known[] = {
		OSSL_PARAM_utf8_string(PARAM_NAME, NULL, 0),
		OSSL_PARAM_utf8_string(PARAM_GID, NULL, 0),
		OSSL_PARAM_utf8_string(PARAM_USE, NULL, 0),
		OSSL_PARAM_END,
	};

	(void)recipe;
	(void)provider;
	return known;
}

static bool set_text(struct recipe *recipe, const char *name, const char *text,
		     struct problem *problem)
{
	if (!strcmp(name, PARAM_NAME))
		return reference_set_name(
			&recipe->reference,
			(struct bytes){(const uint8_t *)text, strlen(text)},
			problem);
	if (!strcmp(name, PARAM_GID))
		return reference_set_group(&recipe->reference, text, problem);
	if (use_named(text) < 0)
		return REFUSE(problem, "has a use other than " USE_WORDS);
	recipe->use = use_named(text);
	return true;
}

static int set_params(void *given, const OSSL_PARAM params[])
{
	struct recipe *recipe = given;

	for (const OSSL_PARAM *each = params; each && each->key; each++) {
		struct problem problem = {"has a parameter that is not text"};
		char *text = NULL;
		bool done = false;

		/* To pass over a seed would give another key than the caller
		 * expects. */
		if (!OSSL_PARAM_locate_const(settable(NULL, NULL), each->key))
			return refuse(recipe->provider, BAD_PARAMETER,
				      "a key in the TA takes no `%s`",
				      each->key);
		done = OSSL_PARAM_get_utf8_string(each, &text, 0) &&
		       set_text(recipe, each->key, text, &problem);
		OPENSSL_free(text);
		if (!done)
			return refuse(recipe->provider, BAD_PARAMETER,
				      "the new key %s", problem.text);
	}
	return 1;
}

static void *begin(void *provider, uint8_t type, const OSSL_PARAM params[])
{
	struct recipe *recipe = allocate(provider, sizeof(*recipe));

	if (recipe)
		*recipe = (struct recipe){.provider = provider, .type = type};
	if (recipe && set_params(recipe, params))
		return recipe;
	OPENSSL_free(recipe);
	return NULL;
}

static void *generate(void *given, OSSL_CALLBACK *progress, void *argument)
{
	const struct recipe *recipe = given;

	(void)progress;
	(void)argument;
	if (recipe->reference.name[0])
		return key_generate(recipe->provider, &recipe->reference,
				    recipe->type, recipe->use);
	refuse(recipe->provider, BAD_PARAMETER,
	       "a key in the TA needs a name: -pkeyopt " PARAM_NAME ":NAME");
	return NULL;
}

static void clean_up(void *recipe)
{
	OPENSSL_free(recipe);
}

/* OpenSSL tells the type only by which function it calls. */
#define BEGIN(type)                                                            \
	static void *begin_##type(void *provider, int selection,               \
				  const OSSL_PARAM params[])                   \
	{                                                                      \
		(void)selection;                                               \
		return begin(provider, IDENTITY_##type, params);               \
	}

BEGIN(ML_DSA_44)
BEGIN(ML_DSA_65)
BEGIN(ML_DSA_87)
BEGIN(ML_KEM_768)
BEGIN(ML_KEM_1024)

/* clang-format off */
#define FUNCTIONS(type) { \
	FUNCTION(KEYMGMT_LOAD, load), \
	FUNCTION(KEYMGMT_DUP, duplicate), \
	FUNCTION(KEYMGMT_FREE, key_release), \
	FUNCTION(KEYMGMT_HAS, has), \
	FUNCTION(KEYMGMT_VALIDATE, validate), \
	FUNCTION(KEYMGMT_EXPORT, export), \
	FUNCTION(KEYMGMT_EXPORT_TYPES, export_types), \
	FUNCTION(KEYMGMT_GET_PARAMS, get_params), \
	FUNCTION(KEYMGMT_GETTABLE_PARAMS, gettable), \
	FUNCTION(KEYMGMT_GEN_INIT, begin_##type), \
	FUNCTION(KEYMGMT_GEN_SET_PARAMS, set_params), \
	FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, settable), \
	FUNCTION(KEYMGMT_GEN, generate), \
	FUNCTION(KEYMGMT_GEN_CLEANUP, clean_up), \
}
/* clang-format on */

const OSSL_DISPATCH keymgmt_functions[][KEYMGMT_FUNCTIONS] = {
	FUNCTIONS(ML_DSA_44),  FUNCTIONS(ML_DSA_65),   FUNCTIONS(ML_DSA_87),
	FUNCTIONS(ML_KEM_768), FUNCTIONS(ML_KEM_1024),
};
