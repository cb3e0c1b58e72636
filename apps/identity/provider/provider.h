/* An OpenSSL 3 provider for the identity service's keys.
 * See docs/services/openssl.md.
 */
#ifndef IDENTITY_PROVIDER_H
#define IDENTITY_PROVIDER_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdbool.h>

struct provider {
	const OSSL_CORE_HANDLE *handle;
	OSSL_LIB_CTX *own;     /* only to read and write the core's BIOs */
	bool shares_libcrypto; /* with the program */
	OSSL_LIB_CTX *parent;  /* of use only then; NULL is the default one */
	OSSL_FUNC_core_new_error_fn *new_error;
	OSSL_FUNC_core_vset_error_fn *set_error;
};

enum reason {
	NO_MEMORY = 1,
	NO_ENTROPY,
	BAD_REFERENCE,
	BAD_PARAMETER,
	TA_FAILED,
	BAD_SIGNATURE,
};

/* Puts an error on the program's queue, and returns 0. */
__attribute__((format(printf, 3, 4))) int
refuse(const struct provider *provider, enum reason reason, const char *format,
       ...);

/* Zeroed memory, or NULL with an error. */
void *allocate(const struct provider *provider, size_t size);

#define FUNCTION(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}

/* The first has an element for each type of key, from type 1. */
#define KEYMGMT_FUNCTIONS 15
extern const OSSL_DISPATCH keymgmt_functions[][KEYMGMT_FUNCTIONS];
extern const OSSL_DISPATCH signature_functions[];
extern const OSSL_DISPATCH kem_functions[];
extern const OSSL_DISPATCH store_functions[];
extern const OSSL_DISPATCH pem_decoder_functions[];
extern const OSSL_DISPATCH der_decoder_functions[];
extern const OSSL_DISPATCH pem_encoder_functions[];
extern const OSSL_DISPATCH der_encoder_functions[];
extern const OSSL_DISPATCH text_encoder_functions[];

#endif
