#include "identity.h"

#include "peers.h"

int generate_identity(identity *own, uint32_t key_type, const uint8_t *kid,
		      size_t kid_size, const uint8_t *subject,
		      size_t subject_size)
{
	party who = {.key_type = (uint8_t)key_type};
	int status = 0;

	if (!kid_size || (key_type != EDHOC_P256 && key_type != EDHOC_MLKEM512))
		return EDHOC_BAD_ARGUMENT;
	who.kid = as_identifier((reader){kid, 0, kid_size, &status});
	generate_key(&status, &own->key, &who.key, who.key_type);
	encode_party(&status, &who, subject, subject_size);
	own->credential = who.encoded;
	return status;
}

int import_identity(identity *own, const uint8_t *encoded, size_t size,
		    const uint8_t *key, size_t key_size)
{
	public_key derived = {0};
	party who = {0};
	int status = 0;

	if (is_locked())
		return EDHOC_LOCKED;
	admit_party(&status, &who, encoded, size);
	require(&status, key_size == private_key_size(who.key_type),
		EDHOC_BAD_KEY);
	for (size_t i = 0; i < key_size; i++)
		own->key.bytes[i] = key[i];
	derive_public_key(&status, &derived, &own->key, who.key_type);
	require(&status, same_bytes(derived.bytes, who.key.bytes, EK_BYTES),
		EDHOC_BAD_KEY);
	own->credential = who.encoded;
	return status;
}

int credential(uint8_t *encoded, size_t *size, uint32_t *key_type,
	       const identity *own)
{
	const size_t count = claims_size(&own->credential);
	party who = {.encoded = own->credential};
	int status = 0;

	decode_party(&status, &who);
	for (size_t i = 0; i < count; i++)
		encoded[i] = own->credential.bytes[i];
	*size = count;
	*key_type = who.key_type;
	return status;
}
