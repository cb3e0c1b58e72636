#include "rounds.h"

#include <crypto_core_hsalsa20.h>
#include <crypto_secretbox.h>
#include <sodium_box.h>

static sodium_box_session *ta;

static void compare(const uint8_t secret[32], const uint8_t nonce[24],
		    const uint8_t *message, size_t size)
{
	uint8_t derived[32], ours[MOST], theirs[MOST], tag[16], their_tag[16];
	sodium_box_key_handle key;

	CHECK(!crypto_core_hsalsa20(derived, message, secret, NULL));
	CHECK(!crypto_secretbox_detached(theirs, their_tag, message, size,
					 nonce, derived));
	CHECK(!sodium_box_derive(ta, &key, message, secret));
	CHECK(!sodium_box_seal(ta, ours, tag, message, size, nonce, key));
	CHECK(!memcmp(ours, theirs, size) && !memcmp(tag, their_tag, 16));
	CHECK(!sodium_box_open(ta, ours, theirs, tag, size, nonce, key));
	CHECK(!memcmp(ours, message, size));
	CHECK(!sodium_box_key_close(ta, key));

	CHECK(!sodium_box_generate(ta, &key));
	CHECK(sodium_box_open(ta, ours, theirs, tag, size, nonce, key) ==
	      SODIUM_BOX_ERROR_FAILED);
	CHECK(!sodium_box_key_close(ta, key));
}

int main(void)
{
	CHECK(!sodium_box_open_session(&ta));
	return run_rounds();
}
