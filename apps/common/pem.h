/* The textual encoding of RFC 7468, by libcrypto. */
#ifndef PEM_H
#define PEM_H

#include "bytes.h"

/* Whether a block with this label begins in the text; NULL is any label. */
bool pem_has(struct bytes text, const char *label);

/* Replaces the text with the contents of its one block of this label. */
MUST_CHECK bool pem_decode(struct buffer *text, const char *label,
			   struct problem *problem);

/* Replaces DER, which must not be secret, with its block. */
MUST_CHECK bool pem_encode(struct buffer *der, const char *label,
			   struct problem *problem);

#endif
