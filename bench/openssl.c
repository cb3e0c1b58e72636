/*
 * OpenSSL 3.5 in the normal world. Contexts are made beforehand, and a key
 * keeps its matrix, so these are figures for a key in use.
 */
#include <dlfcn.h>
#include <string.h>

#include "../src/mlkem/params.h"
#include "measure.h"

#define TEXT(x) #x
#define ALGORITHM(set) "ML-KEM-" TEXT(set)

/* Loaded by name, since the build machine has no OpenSSL for the target. */
static struct {
	void *(*CTX_new_from_name)(void *, const char *, const char *);
	void *(*CTX_new_from_pkey)(void *, void *, const char *);
	void (*CTX_free)(void *);
	void (*free)(void *);
	int (*keygen_init)(void *);
	int (*keygen)(void *, void **);
	int (*encapsulate_init)(void *, const void *);
	int (*encapsulate)(void *, uint8_t *, size_t *, uint8_t *, size_t *);
	int (*decapsulate_init)(void *, const void *);
	int (*decapsulate)(void *, uint8_t *, size_t *, const uint8_t *,
			   size_t);
} evp;

#define LOAD(name)                                                             \
	require((evp.name = dlsym(library, "EVP_PKEY_" #name)) != NULL, #name)

static void *generator;

void bench_prepare(void)
{
	void *library = dlopen("libcrypto.so.3", RTLD_NOW);

	require(library != NULL, "loading libcrypto.so.3");
	LOAD(CTX_new_from_name);
	LOAD(CTX_new_from_pkey);
	LOAD(CTX_free);
	LOAD(free);
	LOAD(keygen_init);
	LOAD(keygen);
	LOAD(encapsulate_init);
	LOAD(encapsulate);
	LOAD(decapsulate_init);
	LOAD(decapsulate);
	generator = evp.CTX_new_from_name(NULL, ALGORITHM(MLKEM_SET), NULL);
	require(generator && evp.keygen_init(generator) == 1,
		"OpenSSL has ML-KEM");
}

void bench_round(void)
{
	uint8_t c[MLKEM_CIPHERTEXT_BYTES];
	uint8_t sent[MLKEM_SECRET_BYTES];
	uint8_t received[MLKEM_SECRET_BYTES];
	size_t c_size = sizeof(c);
	size_t size = sizeof(sent);
	void *key = NULL;
	void *context = NULL;

	MEASURE("", "keygen", evp.keygen(generator, &key) != 1);
	context = evp.CTX_new_from_pkey(NULL, key, NULL);
	PREPARE(evp.encapsulate_init(context, NULL) != 1);
	MEASURE("", "encaps",
		evp.encapsulate(context, c, &c_size, sent, &size) != 1);
	PREPARE(evp.decapsulate_init(context, NULL) != 1);
	MEASURE("", "decaps",
		evp.decapsulate(context, received, &size, c, c_size) != 1);
	require(!memcmp(sent, received, sizeof(sent)), "the secrets agree");
	evp.CTX_free(context);
	evp.free(key);
}
