/*
 * SubjectPublicKeyInfo and PKCS#8, in PEM or DER. libcrypto need not know the
 * algorithm. No copy of a private key stays on the heap, and no error stays in
 * libcrypto's queue.
 */
#ifndef KEY_FILE_H
#define KEY_FILE_H

#include "bytes.h"

enum key_kind {
	PUBLIC_KEY,
	PRIVATE_KEY
};

/* A part that the file lacks has no data. */
struct key {
	char algorithm[64]; /* the dotted OID, cut short if it is longer */
	bool has_parameters;
	struct buffer public_key;
	struct buffer private_key; /* in the algorithm's own encoding */
	struct buffer seed;
	struct buffer expanded;
};

/* The key needs key_free() whatever the result. */
MUST_CHECK bool key_read(struct key *key, enum key_kind kind, struct bytes file,
			 struct problem *problem);

/* Fills in the seed, the expanded key or both, for an algorithm with them. */
MUST_CHECK bool key_read_seed(struct key *key, struct problem *problem);

void key_free(struct key *key);

/* The algorithm is a dotted OID. The file needs buffer_free() in any case. */
MUST_CHECK bool key_write_public(struct buffer *file, const char *algorithm,
				 struct bytes public_key, bool pem,
				 struct problem *problem);

#define KEY_MALFORMED "is not a well-formed key in PEM or DER"

#endif
