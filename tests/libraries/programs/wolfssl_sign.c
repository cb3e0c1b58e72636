#include "rounds.h"

#include <wolfssl/wolfcrypt/ed25519.h>
#include <wolfssl/wolfcrypt/error-crypt.h>
#include <wolfssl_sign.h>

static wolfssl_sign_session *ta;

/* The TA draws its keys, so the library can only verify. */
static void compare(const uint8_t secret[32], const uint8_t nonce[24],
		    const uint8_t *message, size_t size)
{
	uint8_t public[32], signature[80];
	unsigned int length = 63;
	wolfssl_sign_key_handle key;
	ed25519_key theirs;
	int is_valid = 0;

	(void)secret;
	(void)nonce;
	CHECK(!wolfssl_sign_generate(ta, &key, public));
	CHECK(wolfssl_sign_sign(ta, message, size, signature, &length, key));
	CHECK(wolfssl_sign_last_status() == BUFFER_E);
	length = sizeof(signature);
	CHECK(!wolfssl_sign_sign(ta, message, size, signature, &length, key));
	CHECK(!wc_ed25519_init(&theirs));
	CHECK(!wc_ed25519_import_public(public, sizeof(public), &theirs));
	CHECK(!wc_ed25519_verify_msg(signature, length, message, size,
				     &is_valid, &theirs));
	CHECK(is_valid && length == 64);
	CHECK(!wolfssl_sign_key_close(ta, key));
}

int main(void)
{
	CHECK(!wolfssl_sign_open_session(&ta));
	return run_rounds();
}
