#include "key_file.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include "der.h"
#include "key_asn1.h"
#include "pem.h"
#include "text.h"

#define UNUSED_BITS 0x07 /* in the flags of a BIT STRING */
#define VERSION_2 1

/* What a file may hold, and what to say if something else was wanted. */
static const struct structure {
	const char *label;
	ASN1_ITEM_EXP *item;
	const char *what;
} structures[] = {
	[PUBLIC_KEY] = {PEM_STRING_PUBLIC, ASN1_ITEM_ref(asn1_public_key),
			"a public key, where a private one is needed"},
	[PRIVATE_KEY] = {PEM_STRING_PKCS8INF, ASN1_ITEM_ref(asn1_private_key),
			 "a private key, where a public one is needed"},
	{PEM_STRING_X509, ASN1_ITEM_ref(asn1_signed),
	 "a certificate; `openssl x509 -pubkey -noout` gives its public key"},
	{PEM_STRING_PKCS8, ASN1_ITEM_ref(X509_SIG),
	 "an encrypted key; `openssl pkey` decrypts it"},
};

#define STRUCTURES (sizeof(structures) / sizeof(*structures))

static bool holds(struct bytes file, const struct structure *structure)
{
	const ASN1_ITEM *item = ASN1_ITEM_ptr(structure->item);
	ASN1_VALUE *value = NULL;
	bool found = false;

	if (pem_has(file, NULL))
		return pem_has(file, structure->label);
	value = der_read(file, item);
	found = value != NULL;
	ASN1_item_free(value, item);
	return found;
}

/* Names what the file holds in place of a key of this kind. */
static bool explain(struct bytes file, enum key_kind kind,
		    struct problem *problem)
{
	/* A file with several blocks is named by the latest in the table. */
	for (size_t i = STRUCTURES; i--;)
		if (i != kind && holds(file, &structures[i]))
			return REFUSE(problem, "is %s", structures[i].what);
	if (pem_has(file, NULL))
		return REFUSE(problem, "has no `%s` block",
			      structures[kind].label);
	return REFUSE(problem, KEY_MALFORMED " (" TEXT_ENCODINGS ")");
}

static bool copy_string(struct buffer *to, const ASN1_STRING *from,
			struct problem *problem)
{
	return buffer_copy(to, der_bytes(from), problem);
}

/* The public key may be NULL. */
static bool take_public(struct key *key, const X509_ALGOR *algorithm,
			const ASN1_BIT_STRING *public_key,
			struct problem *problem)
{
	key->has_parameters = algorithm->parameter != NULL;
	if (OBJ_obj2txt(key->algorithm, sizeof(key->algorithm),
			algorithm->algorithm, 1) <= 0 ||
	    (public_key && public_key->flags & UNUSED_BITS))
		return REFUSE(problem, KEY_MALFORMED);
	return !public_key ||
	       copy_string(&key->public_key, public_key, problem);
}

static bool take_private(struct key *key, const asn1_private_key *from,
			 struct problem *problem)
{
	if (from->version != VERSION_2 && (from->version || from->public_key))
		return REFUSE(problem, KEY_MALFORMED);
	return take_public(key, from->algorithm, from->public_key, problem) &&
	       copy_string(&key->private_key, from->private_key, problem);
}

static bool read_der(struct key *key, enum key_kind kind, struct bytes der,
		     struct problem *problem)
{
	const ASN1_ITEM *item = ASN1_ITEM_ptr(structures[kind].item);
	void *value = der_read(der, item);
	const asn1_public_key *info = value;
	bool done = false;

	if (!value)
		return explain(der, kind, problem);
	if (kind == PRIVATE_KEY)
		done = take_private(key, value, problem);
	else
		done = take_public(key, info->algorithm, info->public_key,
				   problem);
	ASN1_item_free(value, item);
	return done;
}

bool key_read(struct key *key, enum key_kind kind, struct bytes file,
	      struct problem *problem)
{
	const char *label = structures[kind].label;
	struct buffer copy = {0};
	bool done = false;

	*key = (struct key){0};
	ERR_set_mark();
	done = buffer_copy(&copy, file, problem) && text_decode(&copy, problem);
	if (done && !copy.size)
		done = REFUSE(problem, "is empty");
	if (done && pem_has(buffer_bytes(&copy), label))
		done = pem_decode(&copy, label, problem);
	done = done && read_der(key, kind, buffer_bytes(&copy), problem);
	buffer_free(&copy);
	ERR_pop_to_mark();
	return done;
}

bool key_read_seed(struct key *key, struct problem *problem)
{
	const ASN1_ITEM *item = ASN1_ITEM_rptr(asn1_key_form);
	asn1_key_form *form = der_read(buffer_bytes(&key->private_key), item);
	bool done = false;

	if (!form)
		return REFUSE(problem, KEY_MALFORMED);
	if (form->type == FORM_SEED)
		done = copy_string(&key->seed, form->value.alone, problem);
	else if (form->type == FORM_EXPANDED)
		done = copy_string(&key->expanded, form->value.alone, problem);
	else
		done = copy_string(&key->seed, form->value.both->seed,
				   problem) &&
		       copy_string(&key->expanded, form->value.both->expanded,
				   problem);
	ASN1_item_free((ASN1_VALUE *)form, item);
	return done;
}

void key_free(struct key *key)
{
	buffer_free(&key->public_key);
	buffer_free(&key->private_key);
	buffer_free(&key->seed);
	buffer_free(&key->expanded);
}

static bool fill_public(asn1_public_key *info, const char *algorithm,
			struct bytes public_key)
{
	ASN1_OBJECT *oid = OBJ_txt2obj(algorithm, 1);

	if (!oid || !X509_ALGOR_set0(info->algorithm, oid, V_ASN1_UNDEF, NULL))
		return false;
	/* Without this flag, a key's last zero bits would be left out. */
	info->public_key->flags |= ASN1_STRING_FLAG_BITS_LEFT;
	return ASN1_STRING_set(info->public_key, public_key.data,
			       (int)public_key.size);
}

bool key_write_public(struct buffer *file, const char *algorithm,
		      struct bytes public_key, bool pem,
		      struct problem *problem)
{
	const ASN1_ITEM *item = ASN1_ITEM_rptr(asn1_public_key);
	ASN1_VALUE *info = NULL;
	bool done = false;

	*file = (struct buffer){0};
	ERR_set_mark();
	info = ASN1_item_new(item);
	done = info && fill_public((asn1_public_key *)info, algorithm,
				   public_key)
		       ? der_write(file, info, item, problem)
		       : REFUSE(problem, "cannot be encoded");
	done = done && (!pem || pem_encode(file, PEM_STRING_PUBLIC, problem));
	ASN1_item_free(info, item);
	ERR_pop_to_mark();
	return done;
}
