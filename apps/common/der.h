/* Strict DER, by libcrypto's templates. */
#ifndef DER_H
#define DER_H

#include <openssl/asn1.h>

#include "bytes.h"

/* NULL unless the bytes are exactly one such value. It leaves no copy or error.
 */
void *der_read(struct bytes der, const ASN1_ITEM *item);

/* Fills a buffer that holds nothing. The value must not be secret. */
MUST_CHECK bool der_write(struct buffer *der, const void *value,
			  const ASN1_ITEM *item, struct problem *problem);

static inline struct bytes der_bytes(const ASN1_STRING *string)
{
	return (struct bytes){ASN1_STRING_get0_data(string),
			      ASN1_STRING_length(string)};
}

#endif
