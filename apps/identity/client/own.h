/* What identity-client has beyond the key service's client. See
 * docs/services/identity.md. */
#ifndef IDENTITY_CLIENT_OWN_H
#define IDENTITY_CLIENT_OWN_H

#include <openssl/asn1.h>

#include "../../client/commands.h"
#include "../common/words.h"

struct own_options {
	uint8_t type; /* 0 if it is not given */
	uint8_t use;
	const char *context;
	const char *key;
	const char *signature;
	const char *nonce;
	const char *subject;
	const char *certificate;
	const char *backup;
	const char *opener;
};

extern struct own_options own;

struct facts {
	uint32_t type;
	uint32_t origin;
	uint32_t use;
};

struct device {
	uint8_t id[IDENTITY_FINGERPRINT_BYTES];
	uint8_t authority[IDENTITY_FINGERPRINT_BYTES];
	uint64_t next_command;
};

struct device read_device(void);
struct facts describe(identity_key_handle key);

/* Reads PEM with this label, or DER. `what` is for the message. */
void *read_value(const char *path, const char *label, const ASN1_ITEM *item,
		 const char *what);

/* Writes PEM with this label, or with --der the bytes themselves. */
void write_value(struct bytes der, const char *label);

__attribute__((format(printf, 1, 2))) void print(const char *format, ...);
void print_hex(const char *title, const uint8_t *bytes, size_t size);

/* The scheme's OID, which the caller frees. */
ASN1_OBJECT *object_of(const identity_scheme *scheme);

/* Begins the hash of a message for a key that must be ML-DSA's. */
void start_mu(mldsa_mu_state *state,
	      const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES]);

/* Gives the signature of what the state has hashed, until the next call. */
struct bytes sign_mu(identity_key_handle key, const mldsa_mu_state *state);

void run_show(void);
void run_reference(void);
void run_sign(void);
void run_verify(void);
void run_attest(void);
void run_request(void);
void run_provision(void);
void run_authority(void);
void run_device(void);
void run_lock_device(void);
void run_obey(void);

#endif
