/* Threads, and children that change their user, sign with one loaded key. */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/store.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS 4
#define ROUNDS 4

static EVP_PKEY *key;

static void must(int holds)
{
	if (!holds) {
		ERR_print_errors_fp(stderr);
		_exit(1);
	}
}

static void *sign_some(void *unused)
{
	for (uint8_t round = 0; round < ROUNDS; round++) {
		EVP_MD_CTX *context = EVP_MD_CTX_new();
		uint8_t signature[4627];
		size_t size = sizeof(signature);

		must(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, key,
					   NULL) == 1);
		must(EVP_DigestSign(context, signature, &size, &round, 1) == 1);
		must(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL,
					     key, NULL) == 1);
		must(EVP_DigestVerify(context, signature, size, &round, 1) ==
		     1);
		must(!ERR_peek_error());
		EVP_MD_CTX_free(context);
	}
	return unused;
}

int main(int argc, char **argv)
{
	OSSL_STORE_CTX *store =
		OSSL_STORE_open(argv[argc - 1], NULL, NULL, NULL, NULL);
	pthread_t threads[THREADS];
	int status = 0;

	must(store != NULL);
	key = OSSL_STORE_INFO_get1_PKEY(OSSL_STORE_load(store));
	must(key && OSSL_STORE_close(store));
	for (int i = 0; i < THREADS; i++)
		must(!pthread_create(&threads[i], NULL, sign_some, NULL));
	/* A child would inherit any lock of libcrypto that a thread held. */
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	for (uid_t user = 1000; user < 1002; user++) {
		if (!fork()) {
			must(!setuid(user));
			sign_some(NULL);
			_exit(0);
		}
		must(wait(&status) > 0 && !status);
	}
	must(!setuid(1000));
	sign_some(NULL);
	EVP_PKEY_free(key);
	return 0;
}
