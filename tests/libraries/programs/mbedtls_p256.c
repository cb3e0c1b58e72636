/* Signatures are random, so the library verifies those of the TA. */
#include "rounds.h"

#include <mbedtls_p256.h>

int p256_ecdsa_verify(const uint8_t signature[64], const uint8_t public[64],
		      const uint8_t *digest, size_t size);

static mbedtls_p256_session *ta;

static void compare(const uint8_t secret[32], const uint8_t nonce[24],
		    const uint8_t *message, size_t size)
{
	uint8_t public[64], digest[32], first[64], second[64];
	mbedtls_p256_key_handle key;

	(void)nonce;
	(void)message;
	memcpy(digest, secret, 32);
	CHECK(!mbedtls_p256_generate(ta, &key, public));
	CHECK(!mbedtls_p256_sign(ta, first, key, digest));
	CHECK(!mbedtls_p256_sign(ta, second, key, digest));
	CHECK(memcmp(first, second, 32) != 0);
	CHECK(!p256_ecdsa_verify(first, public, digest, 32));
	CHECK(!p256_ecdsa_verify(second, public, digest, 32));
	digest[size % 32] ^= 1;
	CHECK(p256_ecdsa_verify(first, public, digest, 32));
	CHECK(!mbedtls_p256_key_close(ta, key));
}

int main(void)
{
	CHECK(!mbedtls_p256_open_session(&ta));
	return run_rounds();
}
