#include "rounds.h"

#include <bearssl.h>
#include <bearssl_gcm.h>

static bearssl_gcm_session *ta;

static void compare(const uint8_t secret[32], const uint8_t nonce[24],
		    const uint8_t *message, size_t size)
{
	uint8_t ours[MOST], theirs[MOST], tag[16], their_tag[16];
	bearssl_gcm_context_handle context;
	br_aes_ct_ctr_keys cipher;
	br_gcm_context mode;

	memcpy(theirs, message, size);
	br_aes_ct_ctr_init(&cipher, secret, 32);
	br_gcm_init(&mode, &cipher.vtable, br_ghash_ctmul64);
	br_gcm_reset(&mode, nonce, 12);
	br_gcm_aad_inject(&mode, nonce + 8, 16);
	br_gcm_flip(&mode);
	br_gcm_run(&mode, 1, theirs, size);
	br_gcm_get_tag(&mode, their_tag);

	CHECK(!bearssl_gcm_import_key(ta, &context, secret));
	for (int i = 0; i < 2; i++) {
		memcpy(ours, message, size);
		CHECK(!bearssl_gcm_seal(ta, context, ours, size, nonce,
					nonce + 8, tag));
		CHECK(!memcmp(ours, theirs, size) &&
		      !memcmp(tag, their_tag, 16));
	}
	CHECK(!bearssl_gcm_context_close(ta, context));
}

int main(void)
{
	CHECK(!bearssl_gcm_open_session(&ta));
	return run_rounds();
}
