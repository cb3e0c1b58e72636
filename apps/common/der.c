#include "der.h"

#include <openssl/err.h>

/* libcrypto reads BER too, so the value must encode to the same bytes. */
void *der_read(struct bytes der, const ASN1_ITEM *item)
{
	const uint8_t *next = der.data;
	ASN1_VALUE *value = NULL;
	uint8_t *again = NULL;
	int size = 0;

	ERR_set_mark();
	value = ASN1_item_d2i(NULL, &next, (long)der.size, item);
	size = value ? ASN1_item_i2d(value, &again, item) : 0;
	if (size <= 0 || (size_t)size != der.size ||
	    CRYPTO_memcmp(again, der.data, der.size)) {
		ASN1_item_free(value, item);
		value = NULL;
	}
	OPENSSL_clear_free(again, size > 0 ? size : 0);
	ERR_pop_to_mark();
	return value;
}

bool der_write(struct buffer *der, const void *value, const ASN1_ITEM *item,
	       struct problem *problem)
{
	uint8_t *bytes = NULL;
	const int size = ASN1_item_i2d(value, &bytes, item);
	const bool done =
		size > 0
			? buffer_copy(der, (struct bytes){bytes, size}, problem)
			: REFUSE(problem, "cannot be encoded");

	OPENSSL_free(bytes);
	return done;
}
