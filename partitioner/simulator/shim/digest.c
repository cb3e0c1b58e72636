/* Digests and HMAC. */
#include <openssl/core_names.h>

#include "crypto.h"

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
