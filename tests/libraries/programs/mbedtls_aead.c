#include "rounds.h"

#include <mbedtls/chachapoly.h>
#include <mbedtls_aead.h>

static mbedtls_aead_session *ta;

static void compare(const uint8_t secret[32], const uint8_t nonce[24],
		    const uint8_t *message, size_t size)
{
	uint8_t ours[MOST], theirs[MOST], tag[16], their_tag[16];
	const size_t header = size % 40;
	mbedtls_chachapoly_context context;
	mbedtls_aead_key_handle key;

	mbedtls_chachapoly_init(&context);
	CHECK(!mbedtls_chachapoly_setkey(&context, secret));
	CHECK(!mbedtls_chachapoly_encrypt_and_tag(&context, size, nonce,
						  message, header, message,
						  theirs, their_tag));
	CHECK(!mbedtls_aead_import_key(ta, &key, secret));
	CHECK(!mbedtls_aead_seal(ta, key, size, nonce, message, header, message,
				 ours, tag));
	CHECK(!memcmp(ours, theirs, size) && !memcmp(tag, their_tag, 16));
	CHECK(!mbedtls_aead_open(ta, key, size, nonce, message, header, tag,
				 theirs, ours));
	CHECK(!memcmp(ours, message, size));
	tag[size % 16] ^= 1;
	CHECK(mbedtls_aead_open(ta, key, size, nonce, message, header, tag,
				theirs, ours));
	CHECK(mbedtls_aead_last_status() == MBEDTLS_ERR_CHACHAPOLY_AUTH_FAILED);
	CHECK(!mbedtls_aead_key_close(ta, key));
}

int main(void)
{
	CHECK(!mbedtls_aead_open_session(&ta));
	return run_rounds();
}
