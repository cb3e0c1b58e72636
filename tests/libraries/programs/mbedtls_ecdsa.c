/* Signatures are random, so the library verifies those of the TA. */
#include "rounds.h"

#include <mbedtls/ecdsa.h>
#include <signer.h>

static signer_session *ta;

static void read_key(mbedtls_ecdsa_context *into, signer_key_handle key)
{
	mbedtls_ecp_group group;
	mbedtls_ecp_point point;
	uint8_t public[65];
	size_t size;

	mbedtls_ecp_group_init(&group);
	mbedtls_ecp_point_init(&point);
	CHECK(!signer_public_key(ta, key, &size, public));
	CHECK(!mbedtls_ecp_group_load(&group, MBEDTLS_ECP_DP_SECP256R1));
	CHECK(!mbedtls_ecp_point_read_binary(&group, &point, public, size));
	CHECK(!mbedtls_ecp_set_public_key(MBEDTLS_ECP_DP_SECP256R1, into,
					  &point));
	mbedtls_ecp_point_free(&point);
	mbedtls_ecp_group_free(&group);
}

static void compare(const uint8_t secret[32], const uint8_t nonce[24],
		    const uint8_t *message, size_t size)
{
	uint8_t digest[32], first[73], second[73];
	size_t sizes[2];
	signer_key_handle key;
	mbedtls_ecdsa_context verifier;

	(void)nonce;
	(void)message;
	memcpy(digest, secret, 32);
	mbedtls_ecdsa_init(&verifier);
	CHECK(!signer_generate(ta, &key));
	read_key(&verifier, key);
	CHECK(!signer_sign(ta, key, digest, first, &sizes[0]));
	CHECK(!signer_sign(ta, key, digest, second, &sizes[1]));
	CHECK(memcmp(first, second, 32) != 0);
	CHECK(!mbedtls_ecdsa_read_signature(&verifier, digest, 32, first,
					    sizes[0]));
	CHECK(!mbedtls_ecdsa_read_signature(&verifier, digest, 32, second,
					    sizes[1]));
	digest[size % 32] ^= 1;
	CHECK(mbedtls_ecdsa_read_signature(&verifier, digest, 32, first,
					   sizes[0]));
	CHECK(!signer_key_close(ta, key));
	mbedtls_ecdsa_free(&verifier);
}

int main(void)
{
	CHECK(!signer_open_session(&ta));
	return run_rounds();
}
