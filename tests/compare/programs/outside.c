#include <split_tee.h>

#include "common.h"

void halve(uint8_t out[1], const uint8_t in[1]);

void halve_in_c(uint8_t out[1], const uint8_t in[1])
{
	out[0] = in[0] >> 1;
}

SPLIT_ENTRY void half(TAG uint8_t out[1], KEY k)
{
	uint8_t subkey[16];

	derive(subkey, k, 1);
	halve(out, subkey);
}

/* It wraps a key in place, and does not look at the status. */
SPLIT_ENTRY void wrap(TAG uint8_t out[16], TAG SPLIT_LEN(size, 16) uint8_t *tag, size_t size,
		      KEY master, KEY wrapped)
{
	static const uint8_t nonce[13];

	memcpy(out, wrapped->secret, 16);
	split_aes_ccm_seal(out, tag, size, master->secret, 16, nonce, NULL, 0, out, 16);
}

SPLIT_ENTRY void others(TAG uint8_t out[32], TAG uint8_t tag[16], KEY k, ANY const uint8_t x[32])
{
	uint8_t secret[32];

	split_unique_key(secret, x, 32);
	split_sha256(secret, secret, 32);
	split_hmac_sha256(secret, k->secret, 16, secret, 32);
	split_p256_ecdh(out, secret, x);
	split_aes_gcm_seal(out, tag, secret, 32, x, NULL, 0, out, 32);
}
