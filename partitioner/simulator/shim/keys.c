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

static const TEE_Attribute *private_value(const TEE_Attribute *attrs,
					  uint32_t count)
{
	const TEE_Attribute *curve =
		simulator_attribute(attrs, count, TEE_ATTR_ECC_CURVE);

	simulator_require(curve->content.value.a == TEE_ECC_CURVE_NIST_P256,
			  "a curve that the simulator has");
	simulator_attribute(attrs, count, TEE_ATTR_ECC_PUBLIC_VALUE_X);
	simulator_attribute(attrs, count, TEE_ATTR_ECC_PUBLIC_VALUE_Y);
	return simulator_attribute(attrs, count, TEE_ATTR_ECC_PRIVATE_VALUE);
}

TEE_Result TEE_PopulateTransientObject(TEE_ObjectHandle object,
				       const TEE_Attribute *attrs,
				       uint32_t attrCount)
{
	struct key *key = (struct key *)object;
	const bool is_pair = key->type == TEE_TYPE_ECDH_KEYPAIR;
	const TEE_Attribute *secret =
		is_pair ? private_value(attrs, attrCount)
			: simulator_attribute(attrs, attrCount,
					      TEE_ATTR_SECRET_VALUE);
	const size_t size = secret->content.ref.length;

	simulator_require(!key->size && attrCount == (is_pair ? 4 : 1) &&
				  size <= key->most_bits / 8,
			  "an empty object, and one secret value that fits");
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
	const struct key *key = (struct key *)object;

	simulator_require(object->transient && key->size &&
				  attributeID == TEE_ATTR_SECRET_VALUE,
			  "the secret value of a populated key");
	if (!fits(buffer, size, key->size))
		return TEE_ERROR_SHORT_BUFFER;
	memcpy(buffer, key->bytes, key->size);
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

	operation->key.size = 0;
	if (!from)
		return TEE_SUCCESS;
	simulator_require(!operation->started && from->size &&
				  from->type ==
					  operation->algorithm->key_type &&
				  from->size <= operation->key.most_bits / 8,
			  "an idle operation, and a key that suits it");
	operation->key.size = from->size;
	memcpy(operation->key.bytes, from->bytes, from->size);
	return TEE_SUCCESS;
}
