#include "rounds.h"

#include <mbedtls/md.h>
#include <mbedtls/sha256.h>
#include <mbedtls_hmac.h>

static mbedtls_hmac_session *ta;

static void compare(const uint8_t secret[32], const uint8_t nonce[24],
		    const uint8_t *message, size_t size)
{
	uint8_t key[32], ours[32], theirs[32];
	mbedtls_hmac_key_handle handle;

	(void)nonce;
	size %= 64;
	CHECK(!mbedtls_sha256(secret, 32, key, 0));
	CHECK(!mbedtls_md_hmac(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256),
			       key, 32, message, size, theirs));
	CHECK(!mbedtls_hmac_derive(ta, secret, &handle));
	CHECK(!mbedtls_hmac_mac(ta, handle, message, size, ours));
	CHECK(!memcmp(ours, theirs, 32));
	CHECK(!mbedtls_hmac_key_close(ta, handle));
}

int main(void)
{
	CHECK(!mbedtls_hmac_open_session(&ta));
	return run_rounds();
}
