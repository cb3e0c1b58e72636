#include "p256.h"

#define DIGEST_BYTES 32
#define PAIR_BYTES (2 * SPLIT_P256_BYTES)

static TEE_Attribute curve(void)
{
	TEE_Attribute attribute = {0};

	TEE_InitValueAttribute(&attribute, TEE_ATTR_ECC_CURVE,
			       TEE_ECC_CURVE_NIST_P256, 0);
	return attribute;
}

/* OP-TEE drops leading zeros. */
static bool read_part(uint8_t bytes[SPLIT_P256_BYTES], TEE_ObjectHandle pair,
		      uint32_t part)
{
	size_t size = SPLIT_P256_BYTES;

	if (TEE_GetObjectBufferAttribute(pair, part, bytes, &size))
		return false;
	TEE_MemMove(&bytes[SPLIT_P256_BYTES - size], bytes, size);
	TEE_MemFill(bytes, 0, SPLIT_P256_BYTES - size);
	return true;
}

int split_p256_keygen(uint8_t scalar[SPLIT_P256_BYTES],
		      uint8_t point[2 * SPLIT_P256_BYTES])
{
	const TEE_Attribute p256 = curve();
	TEE_ObjectHandle pair = TEE_HANDLE_NULL;
	const bool made = !TEE_AllocateTransientObject(TEE_TYPE_ECDSA_KEYPAIR,
						       BITS, &pair) &&
			  !TEE_GenerateKey(pair, BITS, &p256, 1) &&
			  read_part(scalar, pair, TEE_ATTR_ECC_PRIVATE_VALUE) &&
			  read_part(point, pair, TEE_ATTR_ECC_PUBLIC_VALUE_X) &&
			  read_part(&point[SPLIT_P256_BYTES], pair,
				    TEE_ATTR_ECC_PUBLIC_VALUE_Y);

	TEE_FreeTransientObject(pair);
	if (made)
		return SPLIT_TEE_OK;
	TEE_MemFill(scalar, 0, SPLIT_P256_BYTES);
	return fail(SPLIT_TEE_FAILED, point, PAIR_BYTES);
}

/* With a scalar it signs, and without one it verifies. */
static TEE_OperationHandle ecdsa(const uint8_t point[PAIR_BYTES],
				 const uint8_t *scalar)
{
	TEE_Attribute parts[4] = {curve()};

	TEE_InitRefAttribute(&parts[1], TEE_ATTR_ECC_PUBLIC_VALUE_X, point,
			     SPLIT_P256_BYTES);
	TEE_InitRefAttribute(&parts[2], TEE_ATTR_ECC_PUBLIC_VALUE_Y,
			     &point[SPLIT_P256_BYTES], SPLIT_P256_BYTES);
	if (!scalar)
		return operation_with(TEE_ALG_ECDSA_SHA256, TEE_MODE_VERIFY,
				      TEE_TYPE_ECDSA_PUBLIC_KEY, BITS, parts,
				      3);
	TEE_InitRefAttribute(&parts[3], TEE_ATTR_ECC_PRIVATE_VALUE, scalar,
			     SPLIT_P256_BYTES);
	return operation_with(TEE_ALG_ECDSA_SHA256, TEE_MODE_SIGN,
			      TEE_TYPE_ECDSA_KEYPAIR, BITS, parts, 4);
}

int split_p256_sign(uint8_t signature[2 * SPLIT_P256_BYTES],
		    const uint8_t scalar[SPLIT_P256_BYTES],
		    const uint8_t digest[32])
{
	/* A pair must have a public half, which signing ignores. */
	static const uint8_t unused[PAIR_BYTES];
	TEE_OperationHandle operation = TEE_HANDLE_NULL;
	TEE_Result result = TEE_SUCCESS;
	size_t size = PAIR_BYTES;

	if (!is_scalar(scalar))
		return fail(SPLIT_TEE_INVALID, signature, PAIR_BYTES);
	operation = ecdsa(unused, scalar);
	if (operation == TEE_HANDLE_NULL)
		return fail(SPLIT_TEE_FAILED, signature, PAIR_BYTES);
	result = TEE_AsymmetricSignDigest(operation, NULL, 0, digest,
					  DIGEST_BYTES, signature, &size);
	TEE_FreeOperation(operation);
	if (result || size != PAIR_BYTES)
		return fail(SPLIT_TEE_FAILED, signature, PAIR_BYTES);
	return SPLIT_TEE_OK;
}

static int check_point(const uint8_t point[PAIR_BYTES])
{
	number p, expected, y, square;
	const int status = square_of_y(expected, p, point);

	if (status)
		return status;
	if (load(y, &point[SPLIT_P256_BYTES]))
		return SPLIT_TEE_FAILED;
	if (TEE_BigIntCmp(y, p) >= 0)
		return SPLIT_TEE_INVALID;
	start(square);
	TEE_BigIntSquareMod(square, y, p);
	return TEE_BigIntCmp(square, expected) ? SPLIT_TEE_INVALID
					       : SPLIT_TEE_OK;
}

int split_p256_verify(const uint8_t signature[2 * SPLIT_P256_BYTES],
		      const uint8_t point[2 * SPLIT_P256_BYTES],
		      const uint8_t digest[32])
{
	/* OP-TEE would compute with a point of another curve. */
	const int status = check_point(point);
	TEE_OperationHandle operation = TEE_HANDLE_NULL;
	TEE_Result result = TEE_SUCCESS;

	if (status)
		return status;
	operation = ecdsa(point, NULL);
	if (operation == TEE_HANDLE_NULL)
		return SPLIT_TEE_FAILED;
	result =
		TEE_AsymmetricVerifyDigest(operation, NULL, 0, digest,
					   DIGEST_BYTES, signature, PAIR_BYTES);
	TEE_FreeOperation(operation);
	return result ? SPLIT_TEE_FORGED : SPLIT_TEE_OK;
}
