/* Digests, HMAC and AES-GCM of the GlobalPlatform API, on OpenSSL's libcrypto.
 */
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <string.h>
#include <tee_internal_api.h>

#include "simulator.h"

#define KEY_MAX 128
#define GCM_TAG_MAX 16

struct key {
	struct __TEE_ObjectHandle base;
	uint32_t type;
	uint32_t most_bits;
	size_t size; /* zero until it is populated */
	uint8_t bytes[KEY_MAX];
};

/* The key sizes are those that OP-TEE accepts. */
static const struct algorithm {
	uint32_t id;
	const char *digest;
	uint32_t key_type;
	uint32_t least_bits, most_bits, step_bits;
} algorithms[] = {
	{TEE_ALG_SHA256, "SHA256", 0, 0, 0, 0},
	{TEE_ALG_SHA384, "SHA384", 0, 0, 0, 0},
	{TEE_ALG_SHA512, "SHA512", 0, 0, 0, 0},
	{TEE_ALG_SHA3_256, "SHA3-256", 0, 0, 0, 0},
	{TEE_ALG_SHA3_512, "SHA3-512", 0, 0, 0, 0},
	{TEE_ALG_HMAC_SHA256, "SHA256", TEE_TYPE_HMAC_SHA256, 192, 1024, 8},
	{TEE_ALG_HMAC_SHA384, "SHA384", TEE_TYPE_HMAC_SHA384, 256, 1024, 8},
	{TEE_ALG_HMAC_SHA512, "SHA512", TEE_TYPE_HMAC_SHA512, 256, 1024, 8},
	{TEE_ALG_AES_GCM, NULL, TEE_TYPE_AES, 128, 256, 64},
};

struct __TEE_OperationHandle {
	const struct algorithm *algorithm;
	uint32_t mode;
	struct key key;
	bool started;
	size_t tag_size;
	EVP_MD_CTX *digest;
	EVP_MAC_CTX *mac;
	EVP_CIPHER_CTX *cipher;
};

static void must(int succeeded)
{
	simulator_require(succeeded == 1, "libcrypto to succeed");
}

/* libcrypto is not instrumented, so show ASan the bytes that it will touch. */
static void touch(const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		(void)((const volatile uint8_t *)bytes)[i];
}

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

TEE_Result TEE_PopulateTransientObject(TEE_ObjectHandle object,
				       const TEE_Attribute *attrs,
				       uint32_t attrCount)
{
	struct key *key = (struct key *)object;

	simulator_require(!key->size && attrCount == 1 &&
				  attrs->attributeID == TEE_ATTR_SECRET_VALUE &&
				  attrs->content.ref.length <=
					  key->most_bits / 8,
			  "an empty object, and one secret value that fits");
	if (!takes(find(0, key->type), attrs->content.ref.length * 8))
		return TEE_ERROR_BAD_PARAMETERS;
	key->size = attrs->content.ref.length;
	memcpy(key->bytes, attrs->content.ref.buffer, key->size);
	return TEE_SUCCESS;
}

static void free_contexts(void *bytes)
{
	TEE_OperationHandle operation = bytes;

	EVP_MD_CTX_free(operation->digest);
	EVP_MAC_CTX_free(operation->mac);
	EVP_CIPHER_CTX_free(operation->cipher);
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

void TEE_DigestUpdate(TEE_OperationHandle operation, const void *chunk,
		      size_t chunkSize)
{
	if (!operation->started)
		must(EVP_DigestInit(
			operation->digest,
			EVP_get_digestbyname(operation->algorithm->digest)));
	operation->started = true;
	touch(chunk, chunkSize);
	must(EVP_DigestUpdate(operation->digest, chunk, chunkSize));
}

/* Says whether `needed` bytes fit, and leaves that number in `size`. */
static bool fits(const void *buffer, size_t *size, size_t needed)
{
	bool enough = *size >= needed;

	*size = needed;
	touch(buffer, enough ? needed : 0);
	return enough;
}

static size_t digest_size(TEE_OperationHandle operation)
{
	return EVP_MD_get_size(
		EVP_get_digestbyname(operation->algorithm->digest));
}

TEE_Result TEE_DigestDoFinal(TEE_OperationHandle operation, const void *chunk,
			     size_t chunkLen, void *hash, size_t *hashLen)
{
	if (!fits(hash, hashLen, digest_size(operation)))
		return TEE_ERROR_SHORT_BUFFER;
	TEE_DigestUpdate(operation, chunk, chunkLen);
	must(EVP_DigestFinal(operation->digest, hash, NULL));
	operation->started = false;
	return TEE_SUCCESS;
}

static void start(TEE_OperationHandle operation)
{
	simulator_require(operation->key.size, "an operation with a key");
	operation->started = true;
}

static void feed(TEE_OperationHandle operation, const void *bytes, size_t size)
{
	simulator_require(operation->started, "an operation that has begun");
	touch(bytes, size);
}

void TEE_MACInit(TEE_OperationHandle operation, const void *IV __unused,
		 size_t IVLen __unused)
{
	OSSL_PARAM digest[] = {OSSL_PARAM_construct_utf8_string(
				       OSSL_MAC_PARAM_DIGEST,
				       (char *)operation->algorithm->digest, 0),
			       OSSL_PARAM_END};

	start(operation);
	must(EVP_MAC_init(operation->mac, operation->key.bytes,
			  operation->key.size, digest));
}

void TEE_MACUpdate(TEE_OperationHandle operation, const void *chunk,
		   size_t chunkSize)
{
	feed(operation, chunk, chunkSize);
	must(EVP_MAC_update(operation->mac, chunk, chunkSize));
}

TEE_Result TEE_MACComputeFinal(TEE_OperationHandle operation,
			       const void *message, size_t messageLen,
			       void *mac, size_t *macLen)
{
	if (!fits(mac, macLen, digest_size(operation)))
		return TEE_ERROR_SHORT_BUFFER;
	TEE_MACUpdate(operation, message, messageLen);
	must(EVP_MAC_final(operation->mac, mac, NULL, *macLen));
	operation->started = false;
	return TEE_SUCCESS;
}

TEE_Result TEE_AEInit(TEE_OperationHandle operation, const void *nonce,
		      size_t nonceLen, uint32_t tagLen, size_t AADLen __unused,
		      size_t payloadLen __unused)
{
	const EVP_CIPHER *by_size[] = {EVP_aes_128_gcm(), EVP_aes_192_gcm(),
				       EVP_aes_256_gcm()};
	int encrypt = operation->mode == TEE_MODE_ENCRYPT;

	if (tagLen < 96 || tagLen > 8 * GCM_TAG_MAX || tagLen % 8)
		return TEE_ERROR_NOT_SUPPORTED;
	start(operation);
	touch(nonce, nonceLen);
	operation->tag_size = tagLen / 8;
	must(EVP_CipherInit_ex(operation->cipher,
			       by_size[(operation->key.size - 16) / 8], NULL,
			       NULL, NULL, encrypt));
	must(EVP_CIPHER_CTX_ctrl(operation->cipher, EVP_CTRL_AEAD_SET_IVLEN,
				 (int)nonceLen, NULL));
	must(EVP_CipherInit_ex(operation->cipher, NULL, NULL,
			       operation->key.bytes, nonce, encrypt));
	return TEE_SUCCESS;
}

static void absorb(TEE_OperationHandle operation, const void *in, size_t size,
		   void *out)
{
	int written = 0;

	feed(operation, in, size);
	if (size)
		must(EVP_CipherUpdate(operation->cipher, out, &written, in,
				      (int)size));
}

void TEE_AEUpdateAAD(TEE_OperationHandle operation, const void *AADdata,
		     size_t AADdataLen)
{
	absorb(operation, AADdata, AADdataLen, NULL);
}

TEE_Result TEE_AEUpdate(TEE_OperationHandle operation, const void *srcData,
			size_t srcLen, void *destData, size_t *destLen)
{
	if (!fits(destData, destLen, srcLen))
		return TEE_ERROR_SHORT_BUFFER;
	absorb(operation, srcData, srcLen, destData);
	return TEE_SUCCESS;
}

static int finish(TEE_OperationHandle operation)
{
	uint8_t none[1];
	int written = 0;

	operation->started = false;
	return EVP_CipherFinal_ex(operation->cipher, none, &written);
}

TEE_Result TEE_AEEncryptFinal(TEE_OperationHandle operation,
			      const void *srcData, size_t srcLen,
			      void *destData, size_t *destLen, void *tag,
			      size_t *tagLen)
{
	if (!fits(tag, tagLen, operation->tag_size) ||
	    TEE_AEUpdate(operation, srcData, srcLen, destData, destLen))
		return TEE_ERROR_SHORT_BUFFER;
	must(finish(operation));
	must(EVP_CIPHER_CTX_ctrl(operation->cipher, EVP_CTRL_AEAD_GET_TAG,
				 (int)*tagLen, tag));
	return TEE_SUCCESS;
}

TEE_Result TEE_AEDecryptFinal(TEE_OperationHandle operation,
			      const void *srcData, size_t srcLen,
			      void *destData, size_t *destLen, void *tag,
			      size_t tagLen)
{
	if (tagLen != operation->tag_size)
		return TEE_ERROR_MAC_INVALID;
	if (TEE_AEUpdate(operation, srcData, srcLen, destData, destLen))
		return TEE_ERROR_SHORT_BUFFER;
	touch(tag, tagLen);
	must(EVP_CIPHER_CTX_ctrl(operation->cipher, EVP_CTRL_AEAD_SET_TAG,
				 (int)tagLen, tag));
	return finish(operation) == 1 ? TEE_SUCCESS : TEE_ERROR_MAC_INVALID;
}
