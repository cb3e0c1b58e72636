#include "hmac.h"

int split_hmac_sha384(uint8_t mac[48], const uint8_t *key, size_t key_size,
		      const uint8_t *data, size_t size)
{
	return hmac(TEE_ALG_HMAC_SHA384, TEE_TYPE_HMAC_SHA384, mac, 48, key,
		    key_size, data, size);
}
