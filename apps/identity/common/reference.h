/* What names a key in the TA. It holds no secret.
 * See docs/services/openssl.md. */
#ifndef IDENTITY_REFERENCE_H
#define IDENTITY_REFERENCE_H

#include <identity.h>

#include "../../../services/identity/schemes.h"
#include "../../common/bytes.h"

#define REFERENCE_LABEL "IDENTITY KEY REFERENCE"
#define REFERENCE_SCHEME "identity"

struct reference {
	char name[IDENTITY_NAME_MAX + 1];
	bool by_group;
	uint32_t group;
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
};

MUST_CHECK bool reference_set_name(struct reference *reference,
				   struct bytes name, struct problem *problem);
MUST_CHECK bool reference_set_group(struct reference *reference,
				    const char *number,
				    struct problem *problem);

/* Reads identity:NAME or identity:NAME?group=GID, which has no public key. */
MUST_CHECK bool reference_from_uri(struct reference *reference, const char *uri,
				   struct problem *problem);

MUST_CHECK bool reference_from_der(struct reference *reference,
				   struct bytes der, struct problem *problem);

/* The file needs buffer_free() in any case. */
MUST_CHECK bool reference_write(struct buffer *file,
				const struct reference *reference, bool pem,
				struct problem *problem);

#endif
