#include "p256.h"

/* The API drops leading zeros. */
static TEE_Result save(uint8_t bytes[SPLIT_P256_BYTES], const number n)
{
	size_t size = (TEE_BigIntGetBitCount(n) + 7) / 8;

	TEE_MemFill(bytes, 0, SPLIT_P256_BYTES);
	return TEE_BigIntConvertToOctetString(&bytes[SPLIT_P256_BYTES - size],
					      &size, n);
}

static int lift(uint8_t y[SPLIT_P256_BYTES], const uint8_t x[SPLIT_P256_BYTES])
{
	number p, square, root, work;
	const int status = square_of_y(square, p, x);

	if (status)
		return status;
	start(root);
	start(work);

	/* As p is 3 modulo 4, a root is the power (p + 1) / 4. */
	TEE_BigIntConvertFromS32(work, 1);
	TEE_BigIntAdd(work, work, p);
	TEE_BigIntShiftRight(work, work, 2);
	if (TEE_BigIntExpMod(root, square, work, p, NULL))
		return SPLIT_TEE_FAILED;
	TEE_BigIntSquareMod(work, root, p);
	if (TEE_BigIntCmp(work, square))
		return SPLIT_TEE_INVALID;
	return save(y, root) ? SPLIT_TEE_FAILED : SPLIT_TEE_OK;
}

int split_p256_lift(uint8_t y[SPLIT_P256_BYTES],
		    const uint8_t x[SPLIT_P256_BYTES])
{
	const int status = lift(y, x);

	return status ? fail(status, y, SPLIT_P256_BYTES) : SPLIT_TEE_OK;
}

static TEE_Result derive(uint8_t shared[SPLIT_P256_BYTES],
			 const uint8_t scalar[SPLIT_P256_BYTES],
			 const uint8_t x[SPLIT_P256_BYTES],
			 const uint8_t y[SPLIT_P256_BYTES])
{
	TEE_OperationHandle operation = TEE_HANDLE_NULL;
	TEE_ObjectHandle pair = TEE_HANDLE_NULL;
	TEE_ObjectHandle secret = TEE_HANDLE_NULL;
	TEE_Attribute parts[4] = {0};
	size_t size = SPLIT_P256_BYTES;
	TEE_Result result = TEE_SUCCESS;

	/* A pair must have a public half, which ECDH ignores. */
	TEE_InitRefAttribute(&parts[0], TEE_ATTR_ECC_PUBLIC_VALUE_X, x, size);
	TEE_InitRefAttribute(&parts[1], TEE_ATTR_ECC_PUBLIC_VALUE_Y, y, size);
	TEE_InitRefAttribute(&parts[2], TEE_ATTR_ECC_PRIVATE_VALUE, scalar,
			     size);
	TEE_InitValueAttribute(&parts[3], TEE_ATTR_ECC_CURVE,
			       TEE_ECC_CURVE_NIST_P256, 0);
	if (TEE_AllocateTransientObject(TEE_TYPE_ECDH_KEYPAIR, BITS, &pair) ||
	    TEE_PopulateTransientObject(pair, parts, 4) ||
	    TEE_AllocateTransientObject(TEE_TYPE_GENERIC_SECRET, BITS,
					&secret) ||
	    TEE_AllocateOperation(&operation, TEE_ALG_ECDH_DERIVE_SHARED_SECRET,
				  TEE_MODE_DERIVE, BITS) ||
	    TEE_SetOperationKey(operation, pair)) {
		result = TEE_ERROR_GENERIC;
	} else {
		TEE_DeriveKey(operation, parts, 2, secret);
		result = TEE_GetObjectBufferAttribute(
			secret, TEE_ATTR_SECRET_VALUE, shared, &size);
	}
	if (operation != TEE_HANDLE_NULL)
		TEE_FreeOperation(operation);
	TEE_FreeTransientObject(secret);
	TEE_FreeTransientObject(pair);
	return size == SPLIT_P256_BYTES ? result : TEE_ERROR_GENERIC;
}

int split_p256_ecdh(uint8_t shared[SPLIT_P256_BYTES],
		    const uint8_t scalar[SPLIT_P256_BYTES],
		    const uint8_t x[SPLIT_P256_BYTES])
{
	uint8_t y[SPLIT_P256_BYTES];
	/* TEE_DeriveKey() ends the TA if either is invalid. */
	int status = is_scalar(scalar) ? lift(y, x) : SPLIT_TEE_INVALID;

	if (!status && derive(shared, scalar, x, y))
		status = SPLIT_TEE_FAILED;
	return status ? fail(status, shared, SPLIT_P256_BYTES) : SPLIT_TEE_OK;
}
