/* Transient objects, and the operations that take them as keys. */
#include <stdlib.h>

#include "crypto.h"

/* The key sizes are those that OP-TEE accepts. */
static const struct algorithm algorithms[] = {
	{TEE_ALG_SHA256, "SHA256", 0, 0, 0, 0},
	{TEE_ALG_SHA384, "SHA384", 0, 0, 0, 0},
	{TEE_ALG_SHA512, "SHA512", 0, 0, 0, 0},
	{TEE_ALG_SHA3_256, "SHA3-256", 0, 0, 0, 0},
	{TEE_ALG_SHA3_512, "SHA3-512", 0, 0, 0, 0},
	{TEE_ALG_HMAC_SHA256, "SHA256", TEE_TYPE_HMAC_SHA256, 192, 1024, 8},
	{TEE_ALG_HMAC_SHA384, "SHA384", TEE_TYPE_HMAC_SHA384, 256, 1024, 8},
	{TEE_ALG_HMAC_SHA512, "SHA512", TEE_TYPE_HMAC_SHA512, 256, 1024, 8},
	{TEE_ALG_AES_GCM, NULL, TEE_TYPE_AES, 128, 256, 64},
	{TEE_ALG_AES_CCM, NULL, TEE_TYPE_AES, 128, 256, 64},
	{TEE_ALG_ECDH_DERIVE_SHARED_SECRET, NULL, TEE_TYPE_ECDH_KEYPAIR, 256,
	 256, 8},
	{TEE_ALG_ECDSA_SHA256, NULL, TEE_TYPE_ECDSA_KEYPAIR, 256, 256, 8},
	{0, NULL, TEE_TYPE_ECDSA_PUBLIC_KEY, 256, 256, 8},
	{0, NULL, TEE_TYPE_GENERIC_SECRET, 8, 8 * KEY_MAX, 8},
};

static const struct algorithm *find(uint32_t id, uint32_t key_type)
{
	for (size_t i = 0; i < sizeof(algorithms) / sizeof(*algorithms); i++)
		if (id ? algorithms[i].id == id
		       : algorithms[i].key_type == key_type)
			return &algorithms[i];
	simulator_die("an algorithm that the simulator has");
}

static bool takes(const struct algorithm *algorithm, size_t bits)
{
	return !algorithm->key_type ||
	       (bits >= algorithm->least_bits && bits <= algorithm->most_bits &&
		bits % algorithm->step_bits == 0);
}

TEE_Result TEE_AllocateTransientObject(TEE_ObjectType objectType,
				       uint32_t maxObjectSize,
				       TEE_ObjectHandle *object)
{
	struct key *key = NULL;

	*object = TEE_HANDLE_NULL;
	if (!takes(find(0, objectType), maxObjectSize))
		return TEE_ERROR_NOT_SUPPORTED;
	key = simulator_allocate(sizeof(*key), NULL);
	*key = (struct key){.base = {.transient = true},
			    .type = objectType,
			    .most_bits = maxObjectSize};
	*object = &key->base;
	return TEE_SUCCESS;
}

void TEE_FreeTransientObject(TEE_ObjectHandle object)
{
	simulator_free(object);
}

void TEE_ResetTransientObject(TEE_ObjectHandle object)
{
	if (object)
		((struct key *)object)->size = 0;
}

void TEE_InitRefAttribute(TEE_Attribute *attr, uint32_t attributeID,
			  const void *buffer, size_t length)
{
	*attr = (TEE_Attribute){attributeID, {.ref = {(void *)buffer, length}}};
}

void TEE_InitValueAttribute(TEE_Attribute *attr, uint32_t attributeID,
			    uint32_t a, uint32_t b)
{
	*attr = (TEE_Attribute){attributeID, {.value = {a, b}}};
}

const TEE_Attribute *simulator_attribute(const TEE_Attribute *attrs,
					 uint32_t count, uint32_t id)
{
	for (uint32_t i = 0; i < count; i++)
		if (attrs[i].attributeID == id)
			return &attrs[i];
	simulator_die("every attribute that is needed");
}

void simulator_require_p256(const TEE_Attribute *attrs, uint32_t count)
{
	const TEE_Attribute *curve =
		simulator_attribute(attrs, count, TEE_ATTR_ECC_CURVE);

	simulator_require(curve->content.value.a == TEE_ECC_CURVE_NIST_P256,
			  "a curve that the simulator has");
}

/* Gives NULL if the key has no such part. */
static uint8_t *part_of(struct key *key, uint32_t id)
{
	if (id == TEE_ATTR_ECC_PUBLIC_VALUE_X)
		return key->point;
	if (id == TEE_ATTR_ECC_PUBLIC_VALUE_Y)
		return &key->point[P256_BYTES];
	if (id == TEE_ATTR_ECC_PRIVATE_VALUE &&
	    key->type != TEE_TYPE_ECDSA_PUBLIC_KEY)
		return key->bytes;
	return NULL;
}

static bool is_of_curve(const struct key *key)
{
	return key->type == TEE_TYPE_ECDH_KEYPAIR ||
	       key->type == TEE_TYPE_ECDSA_KEYPAIR ||
	       key->type == TEE_TYPE_ECDSA_PUBLIC_KEY;
}

static void populate_curve(struct key *key, const TEE_Attribute *attrs,
			   uint32_t count)
{
	static const uint32_t ids[] = {TEE_ATTR_ECC_PUBLIC_VALUE_X,
				       TEE_ATTR_ECC_PUBLIC_VALUE_Y,
				       TEE_ATTR_ECC_PRIVATE_VALUE};
	const uint32_t parts = key->type == TEE_TYPE_ECDSA_PUBLIC_KEY ? 2 : 3;

	simulator_require(count == parts + 1, "a curve, and a key's parts");
	simulator_require_p256(attrs, count);
	for (uint32_t i = 0; i < parts; i++) {
		const TEE_Attribute *given =
			simulator_attribute(attrs, count, ids[i]);
		const size_t size = given->content.ref.length;
		uint8_t *part = part_of(key, ids[i]);

		simulator_require(size <= P256_BYTES, "numbers that fit");
		memset(part, 0, P256_BYTES);
		memcpy(&part[P256_BYTES - size], given->content.ref.buffer,
		       size);
	}
	key->size = P256_BYTES;
}

TEE_Result TEE_PopulateTransientObject(TEE_ObjectHandle object,
				       const TEE_Attribute *attrs,
				       uint32_t attrCount)
{
	struct key *key = (struct key *)object;
	const TEE_Attribute *secret = NULL;
	size_t size = 0;

	simulator_require(!key->size, "an empty object");
	if (is_of_curve(key)) {
		populate_curve(key, attrs, attrCount);
		return TEE_SUCCESS;
	}
	secret = simulator_attribute(attrs, attrCount, TEE_ATTR_SECRET_VALUE);
	size = secret->content.ref.length;
	simulator_require(attrCount == 1 && size <= key->most_bits / 8,
			  "one secret value that fits");
	if (!takes(find(0, key->type), size * 8))
		return TEE_ERROR_BAD_PARAMETERS;
	key->size = size;
	memcpy(key->bytes, secret->content.ref.buffer, size);
	return TEE_SUCCESS;
}

TEE_Result TEE_GetObjectBufferAttribute(TEE_ObjectHandle object,
					uint32_t attributeID, void *buffer,
					size_t *size)
{
	struct key *key = (struct key *)object;
	const uint8_t *part = NULL;
	size_t length = 0;

	simulator_require(object->transient && key->size, "a populated key");
	if (is_of_curve(key))
		part = part_of(key, attributeID);
	else if (attributeID == TEE_ATTR_SECRET_VALUE)
		part = key->bytes;
	simulator_require(part, "a part that the key has");
	/* OP-TEE drops a number's leading zeros. */
	for (length = key->size; is_of_curve(key) && length && !*part; length--)
		part++;
	if (!fits(buffer, size, length))
		return TEE_ERROR_SHORT_BUFFER;
	memcpy(buffer, part, length);
	return TEE_SUCCESS;
}

static void free_contexts(void *bytes)
{
	TEE_OperationHandle operation = bytes;

	EVP_MD_CTX_free(operation->digest);
	EVP_MAC_CTX_free(operation->mac);
	EVP_CIPHER_CTX_free(operation->cipher);
	free(operation->aad);
}

TEE_Result TEE_AllocateOperation(TEE_OperationHandle *operation,
				 uint32_t algorithm, uint32_t mode,
				 uint32_t maxKeySize)
{
	const struct algorithm *known = find(algorithm, 0);
	TEE_OperationHandle made = TEE_HANDLE_NULL;

	*operation = TEE_HANDLE_NULL;
	if (!takes(known, maxKeySize))
		return TEE_ERROR_NOT_SUPPORTED;
	made = *operation = simulator_allocate(sizeof(*made), free_contexts);
	made->algorithm = known;
	made->mode = mode;
	made->key.most_bits = maxKeySize;
	if (mode == TEE_MODE_DIGEST) {
		made->digest = EVP_MD_CTX_new();
	} else if (mode == TEE_MODE_MAC) {
		EVP_MAC *hmac = EVP_MAC_fetch(NULL, "HMAC", NULL);

		made->mac = EVP_MAC_CTX_new(hmac);
		EVP_MAC_free(hmac);
	} else {
		made->cipher = EVP_CIPHER_CTX_new();
	}
	return TEE_SUCCESS;
}

void TEE_FreeOperation(TEE_OperationHandle operation)
{
	simulator_free(operation);
}

void TEE_ResetOperation(TEE_OperationHandle operation)
{
	operation->started = false;
}

TEE_Result TEE_SetOperationKey(TEE_OperationHandle operation,
			       TEE_ObjectHandle key)
{
	const struct key *from = (struct key *)key;
	const uint32_t type = operation->mode == TEE_MODE_VERIFY
				      ? TEE_TYPE_ECDSA_PUBLIC_KEY
				      : operation->algorithm->key_type;

	operation->key.size = 0;
	if (!from)
		return TEE_SUCCESS;
	simulator_require(!operation->started && from->size &&
				  from->type == type &&
				  from->size <= operation->key.most_bits / 8,
			  "an idle operation, and a key that suits it");
	operation->key.size = from->size;
	memcpy(operation->key.bytes, from->bytes, from->size);
	memcpy(operation->key.point, from->point, sizeof(from->point));
	return TEE_SUCCESS;
}
