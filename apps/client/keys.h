/* Key files with seeds (RFC 9881 and RFC 9935). A bad one ends the program. */
#ifndef CLIENT_KEYS_H
#define CLIENT_KEYS_H

#include "../common/key_file.h"
#include "client.h"

#define EXPANDED_KEY_MAX 4896
#define PUBLIC_KEY_MAX 2592

struct key_type {
	uint8_t number; /* the client's own */
	size_t seed_bytes;
	size_t public_bytes;
	size_t expanded_bytes;
};

/* Gives the seed of a private key, or the bytes of a public one. */
struct key_type read_key(const char *path, enum key_kind kind, uint8_t *to);

/* The algorithm is a dotted OID. */
void write_key(const char *algorithm, struct bytes public_key);

/* Each client has its own of these. */

MUST_CHECK bool find_key_type(struct key_type *type, const char *algorithm,
			      struct problem *problem);
void derive_key(const struct key_type *type, const uint8_t *seed,
		uint8_t expanded[EXPANDED_KEY_MAX],
		uint8_t public_key[PUBLIC_KEY_MAX]);

#endif
