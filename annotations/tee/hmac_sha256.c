#include "hmac.h"

int split_hmac_sha256(uint8_t mac[32], const uint8_t *key, size_t key_size,
		      const uint8_t *data, size_t size)
{
	return hmac(TEE_ALG_HMAC_SHA256, TEE_TYPE_HMAC_SHA256, mac, 32, key,
		    key_size, data, size);
}
