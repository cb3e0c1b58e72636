#include "key_asn1.h"

#include <openssl/asn1t.h>

static void wipe(ASN1_OCTET_STRING *secret)
{
	if (secret && secret->data)
		OPENSSL_cleanse(secret->data, secret->length);
}

static int wipe_private_key(int operation, ASN1_VALUE **value,
			    const ASN1_ITEM *item, void *unused)
{
	(void)item;
	(void)unused;
	if (operation == ASN1_OP_FREE_PRE)
		wipe(((asn1_private_key *)*value)->private_key);
	return 1;
}

static int wipe_both(int operation, ASN1_VALUE **value, const ASN1_ITEM *item,
		     void *unused)
{
	(void)item;
	(void)unused;
	if (operation == ASN1_OP_FREE_PRE) {
		wipe(((asn1_both *)*value)->seed);
		wipe(((asn1_both *)*value)->expanded);
	}
	return 1;
}

static int wipe_form(int operation, ASN1_VALUE **value, const ASN1_ITEM *item,
		     void *unused)
{
	(void)item;
	(void)unused;
	if (operation == ASN1_OP_FREE_PRE) {
		asn1_key_form *form = (asn1_key_form *)*value;

		if (form->type == FORM_SEED || form->type == FORM_EXPANDED)
			wipe(form->value.alone);
	}
	return 1;
}

/* clang-format off */
ASN1_SEQUENCE(asn1_public_key) = {
	ASN1_SIMPLE(asn1_public_key, algorithm, X509_ALGOR),
	ASN1_SIMPLE(asn1_public_key, public_key, ASN1_BIT_STRING),
} ASN1_SEQUENCE_END(asn1_public_key)

ASN1_SEQUENCE_cb(asn1_private_key, wipe_private_key) = {
	ASN1_EMBED(asn1_private_key, version, INT32),
	ASN1_SIMPLE(asn1_private_key, algorithm, X509_ALGOR),
	ASN1_SIMPLE(asn1_private_key, private_key, ASN1_OCTET_STRING),
	ASN1_IMP_SEQUENCE_OF_OPT(asn1_private_key, attributes, ASN1_ANY, 0),
	ASN1_IMP_OPT(asn1_private_key, public_key, ASN1_BIT_STRING, 1),
} ASN1_SEQUENCE_END_cb(asn1_private_key, asn1_private_key)

ASN1_SEQUENCE_cb(asn1_both, wipe_both) = {
	ASN1_SIMPLE(asn1_both, seed, ASN1_OCTET_STRING),
	ASN1_SIMPLE(asn1_both, expanded, ASN1_OCTET_STRING),
} static_ASN1_SEQUENCE_END_cb(asn1_both, asn1_both)

ASN1_CHOICE_cb(asn1_key_form, wipe_form) = {
	[FORM_SEED] = ASN1_IMP(asn1_key_form, value.alone, ASN1_OCTET_STRING, 0),
	[FORM_EXPANDED] = ASN1_SIMPLE(asn1_key_form, value.alone, ASN1_OCTET_STRING),
	[FORM_BOTH] = ASN1_SIMPLE(asn1_key_form, value.both, asn1_both),
} ASN1_CHOICE_END_cb(asn1_key_form, asn1_key_form, type)

ASN1_SEQUENCE(asn1_signed) = {
	ASN1_SIMPLE(asn1_signed, contents, ASN1_SEQUENCE),
	ASN1_SIMPLE(asn1_signed, algorithm, X509_ALGOR),
	ASN1_SIMPLE(asn1_signed, signature, ASN1_BIT_STRING),
} ASN1_SEQUENCE_END(asn1_signed)
