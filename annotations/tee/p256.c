#include <tee_internal_api.h>

#include "../split_tee.h"
#include "operation.h"

#if !defined(TEE_CORE_API_MINOR_VERSION) || TEE_CORE_API_MINOR_VERSION < 3
#error "P-256 needs OP-TEE 3.21 or later"
#endif

#define BITS (8 * SPLIT_P256_BYTES)

/* The curve is y^2 = x^3 - 3x + b (SP 800-186, section 3.2.1.3). */
static const uint8_t prime[SPLIT_P256_BYTES] = {
	0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00,
	0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xff, 0xff,
	0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
static const uint8_t curve_b[SPLIT_P256_BYTES] = {
	0x5a, 0xc6, 0x35, 0xd8, 0xaa, 0x3a, 0x93, 0xe7, 0xb3, 0xeb, 0xbd,
	0x55, 0x76, 0x98, 0x86, 0xbc, 0x65, 0x1d, 0x06, 0xb0, 0xcc, 0x53,
	0xb0, 0xf6, 0x3b, 0xce, 0x3c, 0x3e, 0x27, 0xd2, 0x60, 0x4b};
static const uint8_t order[SPLIT_P256_BYTES] = {
	0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x00, 0x00, 0xff, 0xff, 0xff,
	0xff, 0xff, 0xff, 0xff, 0xff, 0xbc, 0xe6, 0xfa, 0xad, 0xa7, 0x17,
	0x9e, 0x84, 0xf3, 0xb9, 0xca, 0xc2, 0xfc, 0x63, 0x25, 0x51};

typedef TEE_BigInt number[TEE_BigIntSizeInU32(BITS + 1)];

static void start(number n)
{
	TEE_BigIntInit(n, sizeof(number) / sizeof(*n));
}

static TEE_Result load(number n, const uint8_t bytes[SPLIT_P256_BYTES])
{
	start(n);
	return TEE_BigIntConvertFromOctetString(n, bytes, SPLIT_P256_BYTES, 0);
}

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
	number p, b, abscissa, square, root, work;

	if (load(p, prime) || load(b, curve_b) || load(abscissa, x))
		return SPLIT_TEE_FAILED;
	if (TEE_BigIntCmp(abscissa, p) >= 0)
		return SPLIT_TEE_INVALID;
	start(square);
	start(root);
	start(work);
	TEE_BigIntSquareMod(square, abscissa, p);
	TEE_BigIntConvertFromS32(work, 3);
	TEE_BigIntSubMod(square, square, work, p);
	TEE_BigIntMulMod(square, square, abscissa, p);
	TEE_BigIntAddMod(square, square, b, p);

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

/* Whether 0 < scalar < order, in constant time. */
static bool is_scalar(const uint8_t scalar[SPLIT_P256_BYTES])
{
	uint32_t borrow = 0;
	uint32_t any = 0;

	for (size_t i = SPLIT_P256_BYTES; i-- > 0;) {
		borrow = ((uint32_t)scalar[i] - order[i] - borrow) >> 31;
		any |= scalar[i];
	}
	return borrow & (0 - any) >> 31;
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
