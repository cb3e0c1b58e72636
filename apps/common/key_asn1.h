/*
 * The ASN.1 of key files, as libcrypto's templates. Its own types do not serve:
 * PKCS8_PRIV_KEY_INFO of OpenSSL 3.0 refuses a key of version 2, and reading an
 * X509_PUBKEY runs the providers' decoders, of which the caller may be one.
 * Freeing a value wipes its secrets, also when only a part of it was read.
 */
#ifndef KEY_ASN1_H
#define KEY_ASN1_H

#include <openssl/x509.h>

/* SubjectPublicKeyInfo (RFC 5280) */
typedef struct {
	X509_ALGOR *algorithm;
	ASN1_BIT_STRING *public_key;
} asn1_public_key;

/* OneAsymmetricKey (RFC 5958), which is PKCS#8 */
typedef struct {
	int32_t version;
	X509_ALGOR *algorithm;
	ASN1_OCTET_STRING *private_key;
	STACK_OF(ASN1_TYPE) * attributes;
	ASN1_BIT_STRING *public_key; /* optional */
} asn1_private_key;

typedef struct {
	ASN1_OCTET_STRING *seed;
	ASN1_OCTET_STRING *expanded;
} asn1_both;

/* The CHOICE that is in private_key for ML-KEM (RFC 9935) */
typedef struct {
	int type;
	union {
		ASN1_OCTET_STRING *alone;
		asn1_both *both;
	} value;
} asn1_key_form;

enum key_form {
	FORM_SEED,
	FORM_EXPANDED,
	FORM_BOTH
};

/* The outside of a certificate */
typedef struct {
	ASN1_STRING *contents;
	X509_ALGOR *algorithm;
	ASN1_BIT_STRING *signature;
} asn1_signed;

DECLARE_ASN1_ITEM(asn1_public_key)
DECLARE_ASN1_ITEM(asn1_private_key)
DECLARE_ASN1_ITEM(asn1_key_form)
DECLARE_ASN1_ITEM(asn1_signed)

#endif
