/* The part of the arithmetic API that prime fields need: no negative numbers.
 */
#include <openssl/bn.h>

#include "crypto.h"

/* A number is its room in bytes, a spare word, and little-endian bytes. */
#define HEADER_WORDS 2

/* Holds the temporaries of one call. */
static BN_CTX *scratch;

static BIGNUM *fresh(void)
{
	if (!scratch) {
		scratch = BN_CTX_new();
		BN_CTX_start(scratch);
	}
	return BN_CTX_get(scratch);
}

static void release(void)
{
	BN_CTX_end(scratch);
	BN_CTX_free(scratch);
	scratch = NULL;
}

static BIGNUM *value(const TEE_BigInt *n)
{
	touch(&n[HEADER_WORDS], n[0]);
	return BN_lebin2bn((const uint8_t *)&n[HEADER_WORDS], (int)n[0],
			   fresh());
}

/* Ends a call. Returns whether the result fits. */
static bool try_to_set(TEE_BigInt *n, const BIGNUM *result)
{
	const bool done = BN_bn2lebinpad(result, (uint8_t *)&n[HEADER_WORDS],
					 (int)n[0]) >= 0;

	simulator_require(!BN_is_negative(result), "no negative number");
	release();
	return done;
}

static void set(TEE_BigInt *n, const BIGNUM *result)
{
	simulator_require(try_to_set(n, result), "room for the result");
}

void TEE_BigIntInit(TEE_BigInt *bigInt, size_t len)
{
	memset(bigInt, 0, len * sizeof(*bigInt));
	bigInt[0] = (uint32_t)((len - HEADER_WORDS) * sizeof(*bigInt));
}

TEE_Result TEE_BigIntConvertFromOctetString(TEE_BigInt *dest,
					    const uint8_t *buffer,
					    size_t bufferLen, int32_t sign)
{
	BIGNUM *n = fresh();

	touch(buffer, bufferLen);
	BN_set_negative(BN_bin2bn(buffer, (int)bufferLen, n), sign < 0);
	return try_to_set(dest, n) ? TEE_SUCCESS : TEE_ERROR_OVERFLOW;
}

TEE_Result TEE_BigIntConvertToOctetString(uint8_t *buffer, size_t *bufferLen,
					  const TEE_BigInt *bigInt)
{
	const BIGNUM *n = value(bigInt);
	const bool enough = fits(buffer, bufferLen, BN_num_bytes(n));

	if (enough)
		BN_bn2bin(n, buffer);
	release();
	return enough ? TEE_SUCCESS : TEE_ERROR_SHORT_BUFFER;
}

void TEE_BigIntConvertFromS32(TEE_BigInt *dest, int32_t shortVal)
{
	BIGNUM *n = fresh();

	must(BN_set_word(n, (BN_ULONG)shortVal));
	BN_set_negative(n, shortVal < 0);
	set(dest, n);
}

int32_t TEE_BigIntCmp(const TEE_BigInt *op1, const TEE_BigInt *op2)
{
	const int32_t order = BN_cmp(value(op1), value(op2));

	release();
	return order;
}

uint32_t TEE_BigIntGetBitCount(const TEE_BigInt *src)
{
	const uint32_t bits = BN_num_bits(value(src));

	release();
	return bits;
}

void TEE_BigIntShiftRight(TEE_BigInt *dest, const TEE_BigInt *op, size_t bits)
{
	BIGNUM *result = fresh();

	must(BN_rshift(result, value(op), (int)bits));
	set(dest, result);
}

void TEE_BigIntAdd(TEE_BigInt *dest, const TEE_BigInt *op1,
		   const TEE_BigInt *op2)
{
	BIGNUM *result = fresh();

	must(BN_add(result, value(op1), value(op2)));
	set(dest, result);
}

typedef int modular(BIGNUM *result, const BIGNUM *a, const BIGNUM *b,
		    const BIGNUM *modulus, BN_CTX *context);

static void apply(modular *operation, TEE_BigInt *dest, const TEE_BigInt *a,
		  const TEE_BigInt *b, const TEE_BigInt *modulus)
{
	BIGNUM *result = fresh();

	must(operation(result, value(a), value(b), value(modulus), scratch));
	set(dest, result);
}

void TEE_BigIntAddMod(TEE_BigInt *dest, const TEE_BigInt *op1,
		      const TEE_BigInt *op2, const TEE_BigInt *n)
{
	apply(BN_mod_add, dest, op1, op2, n);
}

void TEE_BigIntSubMod(TEE_BigInt *dest, const TEE_BigInt *op1,
		      const TEE_BigInt *op2, const TEE_BigInt *n)
{
	apply(BN_mod_sub, dest, op1, op2, n);
}

void TEE_BigIntMulMod(TEE_BigInt *dest, const TEE_BigInt *op1,
		      const TEE_BigInt *op2, const TEE_BigInt *n)
{
	apply(BN_mod_mul, dest, op1, op2, n);
}

void TEE_BigIntSquareMod(TEE_BigInt *dest, const TEE_BigInt *op,
			 const TEE_BigInt *n)
{
	apply(BN_mod_mul, dest, op, op, n);
}

TEE_Result TEE_BigIntExpMod(TEE_BigInt *dest, const TEE_BigInt *op1,
			    const TEE_BigInt *op2, const TEE_BigInt *n,
			    const TEE_BigIntFMMContext *context __unused)
{
	apply(BN_mod_exp, dest, op1, op2, n);
	return TEE_SUCCESS;
}
