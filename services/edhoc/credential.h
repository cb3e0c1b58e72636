/* Credentials: CWT claims sets that confirm a COSE_Key (RFC 9528, 3.5.2). */
#ifndef EDHOC_CREDENTIAL_H
#define EDHOC_CREDENTIAL_H

#include "agreement.h"

/* As it is stored, and as it enters the transcript. */
typedef struct SPLIT_PUBLIC {
	uint16_t size;
	uint8_t bytes[EDHOC_CREDENTIAL_MAX];
} claims;

/* A credential and what it says. */
typedef struct {
	uint8_t key_type;
	identifier kid;
	public_key key;
	claims encoded;
} party;

static inline size_t claims_size(const claims *encoded)
{
	return at_most(encoded->size, EDHOC_CREDENTIAL_MAX);
}

/* Fills in `encoded` from the other fields. The subject may be empty. */
void encode_party(int *status, party *who, const uint8_t *subject,
		  size_t subject_size);

/* Fills in the other fields, which must be zero, from `encoded`. */
void decode_party(int *status, party *who);

/* Decodes a credential from outside, and checks its key. */
void admit_party(int *status, party *who, const uint8_t *bytes, size_t size);

#endif
