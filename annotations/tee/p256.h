/* The checks of points and scalars that OP-TEE leaves to its callers. */
#ifndef SPLIT_TEE_P256_H
#define SPLIT_TEE_P256_H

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

static inline void start(number n)
{
	TEE_BigIntInit(n, sizeof(number) / sizeof(*n));
}

static inline TEE_Result load(number n, const uint8_t bytes[SPLIT_P256_BYTES])
{
	start(n);
	return TEE_BigIntConvertFromOctetString(n, bytes, SPLIT_P256_BYTES, 0);
}

/* Gives the prime too, since the caller goes on modulo it. */
static inline int square_of_y(number square, number p,
			      const uint8_t x[SPLIT_P256_BYTES])
{
	number b, abscissa, three;

	if (load(p, prime) || load(b, curve_b) || load(abscissa, x))
		return SPLIT_TEE_FAILED;
	if (TEE_BigIntCmp(abscissa, p) >= 0)
		return SPLIT_TEE_INVALID;
	start(square);
	start(three);
	TEE_BigIntSquareMod(square, abscissa, p);
	TEE_BigIntConvertFromS32(three, 3);
	TEE_BigIntSubMod(square, square, three, p);
	TEE_BigIntMulMod(square, square, abscissa, p);
	TEE_BigIntAddMod(square, square, b, p);
	return SPLIT_TEE_OK;
}

/* Whether 0 < scalar < order, in constant time. */
static inline bool is_scalar(const uint8_t scalar[SPLIT_P256_BYTES])
{
	uint32_t borrow = 0;
	uint32_t any = 0;

	for (size_t i = SPLIT_P256_BYTES; i-- > 0;) {
		borrow = ((uint32_t)scalar[i] - order[i] - borrow) >> 31;
		any |= scalar[i];
	}
	return borrow & (0 - any) >> 31;
}

#endif
