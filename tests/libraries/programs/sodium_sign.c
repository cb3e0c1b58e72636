#include "rounds.h"

#include <crypto_sign_ed25519.h>
#include <sodium_sign.h>

static sodium_sign_session *ta;

static void compare(const uint8_t secret[32], const uint8_t nonce[24],
		    const uint8_t *message, size_t size)
{
	uint8_t public[32], their_public[32], private[64], ours[64], theirs[64];
	sodium_sign_key_handle key;

	(void)nonce;
	CHECK(!crypto_sign_ed25519_seed_keypair(their_public, private, secret));
	CHECK(!crypto_sign_ed25519_detached(theirs, NULL, message, size,
					    private));
	CHECK(!sodium_sign_from_seed(ta, public, &key, secret));
	CHECK(!memcmp(public, their_public, 32));
	/* The second call finds the key's cache full. */
	for (int i = 0; i < 2; i++) {
		CHECK(!sodium_sign_sign(ta, ours, message, size, key));
		CHECK(!memcmp(ours, theirs, 64));
	}
	CHECK(!sodium_sign_key_close(ta, key));

	CHECK(!sodium_sign_generate(ta, public, &key));
	CHECK(!sodium_sign_sign(ta, ours, message, size, key));
	CHECK(!crypto_sign_ed25519_verify_detached(ours, message, size,
						   public));
	CHECK(!sodium_sign_key_close(ta, key));
}

int main(void)
{
	CHECK(!sodium_sign_open_session(&ta));
	return run_rounds();
}
