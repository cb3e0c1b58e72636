/* Attestations, and certificate requests that carry them. See
 * docs/services/identity.md. */
#include <openssl/asn1t.h>
#include <openssl/pem.h>
#include <string.h>

#include "../../../services/identity/attest.h"
#include "../../common/der.h"
#include "own.h"

/* The attribute of draft-ietf-lamps-csr-attestation, and our type of statement.
 */
#define ATTRIBUTE "1.2.840.113549.1.9.16.2.59"
#define STATEMENT "2.25.265688302203295990139787588857730753987"

typedef struct {
	ASN1_OBJECT *type;
	X509 *certificate;
} asn1_statement;

/* The draft has a list of each, in which we put one. */
typedef struct {
	asn1_statement *only;
} asn1_statements;

typedef struct {
	asn1_statements *statements;
	STACK_OF(X509) * certificates; /* optional */
} asn1_bundle;

/* clang-format off */
ASN1_SEQUENCE(asn1_statement) = {
	ASN1_SIMPLE(asn1_statement, type, ASN1_OBJECT),
	ASN1_SIMPLE(asn1_statement, certificate, X509),
} static_ASN1_SEQUENCE_END(asn1_statement)

ASN1_SEQUENCE(asn1_statements) = {
	ASN1_SIMPLE(asn1_statements, only, asn1_statement),
} static_ASN1_SEQUENCE_END(asn1_statements)

ASN1_SEQUENCE(asn1_bundle) = {
	ASN1_SIMPLE(asn1_bundle, statements, asn1_statements),
	ASN1_SEQUENCE_OF_OPT(asn1_bundle, certificates, X509),
} static_ASN1_SEQUENCE_END(asn1_bundle)

static void must(bool done)
/* clang-format on */
{
	if (!done)
		fail(FAILED, "libcrypto cannot encode the request");
}

static struct bytes attest(identity_key_handle key)
{
	static uint8_t certificate[IDENTITY_CERTIFICATE_MAX];
	uint8_t nonce[IDENTITY_NONCE_BYTES];
	size_t size = 0;

	if (!own.nonce ||
	    !OPENSSL_hexstr2buf_ex(nonce, sizeof(nonce), &size, own.nonce, 0) ||
	    size != sizeof(nonce))
		fail(BAD_INPUT,
		     "--nonce takes the verifier's %d hexadecimal digits",
		     2 * IDENTITY_NONCE_BYTES);
	size = sizeof(certificate);
	check(identity_attest(session(), certificate, &size, key, nonce));
	return (struct bytes){certificate, size};
}

void run_attest(void)
{
	open_output(options.out, false);
	write_value(attest(load_key()), PEM_STRING_X509);
}

static void add_attestation(X509_REQ *request, identity_key_handle key)
{
	asn1_statement statement = {
		OBJ_txt2obj(STATEMENT, 1),
		der_read(attest(key), ASN1_ITEM_rptr(X509))};
	asn1_statements statements = {&statement};
	asn1_bundle bundle = {&statements, NULL};
	struct buffer der = {0};
	struct problem problem;

	if (own.certificate) {
		bundle.certificates = sk_X509_new_null();
		must(sk_X509_push(bundle.certificates,
				  read_value(own.certificate, PEM_STRING_X509,
					     ASN1_ITEM_rptr(X509),
					     "a certificate")) > 0);
	}
	must(statement.type && statement.certificate &&
	     der_write(&der, &bundle, ASN1_ITEM_rptr(asn1_bundle), &problem) &&
	     X509_REQ_add1_attr_by_txt(request, ATTRIBUTE, V_ASN1_SEQUENCE,
				       der.data, (int)der.size));
	buffer_free(&der);
	sk_X509_pop_free(bundle.certificates, X509_free);
	X509_free(statement.certificate);
	ASN1_OBJECT_free(statement.type);
}

static void add_field(X509_NAME *name, const char *field, const char *value)
{
	if (!X509_NAME_add_entry_by_txt(name, field, MBSTRING_UTF8,
					(const uint8_t *)value, -1, -1, 0))
		fail(BAD_INPUT, "a subject cannot have `%s` as its %s", value,
		     field);
}

/* The form is OpenSSL's: /O=Example/CN=pump 7, with \ before a slash in a
 * value. */
static void add_fields(X509_NAME *name, const char *subject)
{
	char *copy = OPENSSL_strdup(subject);

	must(copy);
	for (char *next = copy; next == copy || (*next && next[1]);) {
		char *field = next + (*next != 0);
		char *value = strchr(field, '=');
		char *end = value;

		if ((next == copy && *next != '/') || !value)
			fail(BAD_INPUT,
			     "--subject has the form /O=Example/CN=pump");
		for (next = ++value; *next && *next != '/'; next++) {
			next += *next == '\\' && next[1];
			*++end = *next;
		}
		value[-1] = 0;
		/* The value's end may fall on the slash, which the loop still
		 * needs. */
		const char separator = *next;

		end[1] = 0;
		add_field(name, field, value);
		*next = separator;
	}
	OPENSSL_free(copy);
}

/* These two set the bytes themselves, so that libcrypto need not know ML-DSA.
 */
static void set_key(X509_REQ *request,
		    const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES])
{
	const identity_scheme *scheme = scheme_of(public_key[0]);
	uint8_t *bytes = OPENSSL_memdup(&public_key[1], scheme->public_bytes);

	must(bytes &&
	     X509_PUBKEY_set0_param(X509_REQ_get_X509_PUBKEY(request),
				    object_of(scheme), V_ASN1_UNDEF, NULL,
				    bytes, scheme->public_bytes));
}

static void set_signature(X509_REQ *request, const identity_scheme *scheme,
			  struct bytes signature)
{
	X509_ALGOR *algorithm = X509_ALGOR_new();
	ASN1_BIT_STRING *bits = ASN1_BIT_STRING_new();

	must(algorithm && bits &&
	     X509_ALGOR_set0(algorithm, object_of(scheme), V_ASN1_UNDEF,
			     NULL) &&
	     X509_REQ_set1_signature_algo(request, algorithm) &&
	     ASN1_STRING_set(bits, signature.data, (int)signature.size));
	/* Without this flag, the last zero bits would be left out. */
	bits->flags |= ASN1_STRING_FLAG_BITS_LEFT;
	X509_REQ_set0_signature(request, bits);
	X509_ALGOR_free(algorithm);
}

void run_request(void)
{
	const identity_key_handle key = load_key();
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
	X509_REQ *request = X509_REQ_new();
	uint8_t *body = NULL;
	struct buffer der = {0};
	struct problem problem;
	mldsa_mu_state state;
	int size = 0;

	if (own.certificate && !own.nonce)
		fail(BAD_INPUT, "--certificate goes with an attestation, which "
				"needs --nonce");
	check(identity_public_key(session(), public_key, key));
	start_mu(&state, public_key);
	must(request && X509_REQ_set_version(request, 0));
	if (own.subject)
		add_fields(X509_REQ_get_subject_name(request), own.subject);
	else
		add_field(X509_REQ_get_subject_name(request), "CN",
			  options.name);
	set_key(request, public_key);
	if (own.nonce)
		add_attestation(request, key);
	open_output(options.out, false);

	size = i2d_re_X509_REQ_tbs(request, &body);
	must(size > 0 && !mldsa_mu_add(&state, body, size));
	set_signature(request, scheme_of(public_key[0]), sign_mu(key, &state));
	must(der_write(&der, request, ASN1_ITEM_rptr(X509_REQ), &problem));
	write_value(buffer_bytes(&der), PEM_STRING_X509_REQ);
	buffer_free(&der);
	OPENSSL_free(body);
	X509_REQ_free(request);
}
