/* The types of key, and the commands that make and describe keys. */
#include "../../client/keys.h"

#include <openssl/objects.h>
#include <string.h>

#include "../common/reference.h"
#include "own.h"

#define OID_TEXT_MAX 64
#define TYPE_WORDS "ML-DSA, ML-KEM-768, ML-KEM-1024 or X-Wing"

ASN1_OBJECT *object_of(const identity_scheme *scheme)
{
	const uint8_t *next = scheme->oid;
	ASN1_OBJECT *object = d2i_ASN1_OBJECT(NULL, &next, sizeof(scheme->oid));

	if (!object)
		fail(FAILED, "out of memory");
	return object;
}

static void spell_oid(char text[OID_TEXT_MAX], const identity_scheme *scheme)
{
	ASN1_OBJECT *object = object_of(scheme);

	OBJ_obj2txt(text, OID_TEXT_MAX, object, 1);
	ASN1_OBJECT_free(object);
}

bool find_key_type(struct key_type *type, const char *algorithm,
		   struct problem *problem)
{
	for (uint8_t number = 1; scheme_of(number); number++) {
		const identity_scheme *scheme = scheme_of(number);
		char oid[OID_TEXT_MAX];

		spell_oid(oid, scheme);
		*type = (struct key_type){number, scheme->seed_bytes,
					  scheme->public_bytes,
					  scheme->expanded_bytes};
		if (!strcmp(oid, algorithm))
			return true;
	}
	return REFUSE(problem,
		      "is not a key of " TYPE_WORDS ": its algorithm is %s",
		      algorithm);
}

void derive_key(const struct key_type *type, const uint8_t *seed,
		uint8_t expanded[EXPANDED_KEY_MAX],
		uint8_t public_key[PUBLIC_KEY_MAX])
{
	uint8_t typed[IDENTITY_PUBLIC_KEY_BYTES];
	uint8_t padded[IDENTITY_SEED_BYTES] = {0};

	memcpy(padded, seed, type->seed_bytes);
	scheme_expand(expanded, type->number, padded);
	scheme_public_key(typed, type->number, padded);
	memcpy(public_key, &typed[1], type->public_bytes);
}

void read_public_key(const char *path, uint8_t ek[IDENTITY_PUBLIC_KEY_BYTES])
{
	memset(ek, 0, IDENTITY_PUBLIC_KEY_BYTES);
	ek[0] = read_key(path, PUBLIC_KEY, &ek[1]).number;
}

static const identity_scheme *known_scheme(uint8_t type)
{
	if (!scheme_of(type))
		fail(FAILED,
		     "the key has type %d, which is later than this client",
		     type);
	return scheme_of(type);
}

void write_public_key(const uint8_t ek[IDENTITY_PUBLIC_KEY_BYTES])
{
	const identity_scheme *scheme = known_scheme(ek[0]);
	char oid[OID_TEXT_MAX];

	spell_oid(oid, scheme);
	write_key(oid, (struct bytes){&ek[1], scheme->public_bytes});
}

struct facts describe(identity_key_handle key)
{
	struct facts facts;

	check(identity_describe_key(session(), &facts.type, &facts.origin,
				    &facts.use, key));
	known_scheme(facts.type);
	return facts;
}

static size_t enc_bytes(uint8_t type)
{
	if (!scheme_is_kem(type))
		fail(FAILED, "%s", status_words(IDENTITY_WRONG_TYPE));
	return scheme_of(type)->output_bytes;
}

size_t peer_enc_bytes(identity_peer_handle peer)
{
	uint8_t ek[IDENTITY_PUBLIC_KEY_BYTES];

	check(identity_peer_public_key(session(), ek, peer));
	return enc_bytes(ek[0]);
}

size_t key_enc_bytes(identity_key_handle key)
{
	return enc_bytes(describe(key).type);
}

const char *own_status(int status)
{
	return status_words(status);
}

void run_keygen(void)
{
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
	identity_key_handle key = {0};

	if (!own.type)
		fail(BAD_INPUT, "keygen needs --type: see --help");
	open_output(options.out, false);
	check(identity_keygen(session(), &key, own.type, own.use));
	check(identity_public_key(session(), public_key, key));
	check(identity_key_store(session(), key, options.name));
	write_public_key(public_key);
}

void run_import(void)
{
	identity_session *open =
		session(); /* first, as failing skips the wipe */
	uint8_t seed[IDENTITY_SEED_BYTES] = {0};
	const uint8_t type = read_key(options.in, PRIVATE_KEY, seed).number;
	identity_key_handle key = {0};
	const identity_error error =
		identity_import_key(open, &key, type, own.use, seed);

	explicit_bzero(seed, sizeof(seed));
	check(error);
	check(identity_key_store(open, key, options.name));
}

void run_show(void)
{
	const identity_key_handle key = load_key();
	const struct facts facts = describe(key);
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
	uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES];

	check(identity_public_key(session(), public_key, key));
	(void)scheme_fingerprint(fingerprint, public_key);
	print("type: %s\norigin: %s\nuse: %s\n", scheme_of(facts.type)->name,
	      origin_word(facts.origin), use_word(facts.use));
	print_hex("fingerprint", fingerprint, sizeof(fingerprint));
}

void run_reference(void)
{
	struct reference reference = {.by_group = options.by_group,
				      .group = options.group};
	const struct bytes name = {(const uint8_t *)options.name,
				   strlen(options.name)};
	struct problem problem;
	struct buffer file;

	open_output(options.out, false);
	check(identity_public_key(session(), reference.public_key, load_key()));
	if (reference.public_key[0] >= IDENTITY_X_WING)
		fail(FAILED, "OpenSSL has no %s keys",
		     known_scheme(reference.public_key[0])->name);
	if (!reference_set_name(&reference, name, &problem) ||
	    !reference_write(&file, &reference, true, &problem))
		fail(FAILED, "the reference %s", problem.text);
	write_output(file.data, file.size);
	buffer_free(&file);
}
