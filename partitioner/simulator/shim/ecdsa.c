/* ECDSA on P-256. */

/* The calls that replace these cannot take a nonce, which a fuzzer must fix. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "crypto.h"

#define DIGEST_BYTES 32

static BIGNUM *number(const uint8_t bytes[P256_BYTES])
{
	touch(bytes, P256_BYTES);
	return BN_bin2bn(bytes, P256_BYTES, NULL);
}

static void save(uint8_t bytes[P256_BYTES], const BIGNUM *value)
{
	touch(bytes, P256_BYTES);
	must(BN_bn2binpad(value, bytes, P256_BYTES) == P256_BYTES);
}

/* Draws a scalar, and gives its multiple of the generator too. */
static BIGNUM *draw(const EC_GROUP *curve, BIGNUM *x, BIGNUM *y)
{
	EC_POINT *point = EC_POINT_new(curve);
	BIGNUM *scalar = BN_new();
	uint8_t bytes[P256_BYTES];

	do {
		TEE_GenerateRandom(bytes, sizeof(bytes));
		BN_bin2bn(bytes, sizeof(bytes), scalar);
	} while (BN_is_zero(scalar) ||
		 BN_cmp(scalar, EC_GROUP_get0_order(curve)) >= 0);
	must(EC_POINT_mul(curve, point, scalar, NULL, NULL, NULL));
	must(EC_POINT_get_affine_coordinates(curve, point, x, y, NULL));
	EC_POINT_free(point);
	return scalar;
}

TEE_Result TEE_GenerateKey(TEE_ObjectHandle object, uint32_t keySize,
			   const TEE_Attribute *params, uint32_t paramCount)
{
	struct key *key = (struct key *)object;
	EC_GROUP *curve = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
	BIGNUM *x = BN_new();
	BIGNUM *y = BN_new();
	BIGNUM *scalar = draw(curve, x, y);

	simulator_require(key->type == TEE_TYPE_ECDSA_KEYPAIR && !key->size &&
				  keySize == 8 * P256_BYTES,
			  "an empty ECDSA pair of 256 bits");
	simulator_require_p256(params, paramCount);
	save(key->bytes, scalar);
	save(key->point, x);
	save(&key->point[P256_BYTES], y);
	key->size = P256_BYTES;
	BN_free(scalar);
	BN_free(y);
	BN_free(x);
	EC_GROUP_free(curve);
	return TEE_SUCCESS;
}

static EC_KEY *begin(TEE_OperationHandle operation, uint32_t mode,
		     const void *digest, size_t size)
{
	simulator_require(
		operation->algorithm->id == TEE_ALG_ECDSA_SHA256 &&
			operation->mode == mode && operation->key.size &&
			size == DIGEST_BYTES,
		"ECDSA in this mode, a key, and a digest of 32 bytes");
	touch(digest, size);
	return EC_KEY_new_by_curve_name(NID_X9_62_prime256v1);
}

static ECDSA_SIG *sign(EC_KEY *key, const uint8_t digest[DIGEST_BYTES])
{
	const EC_GROUP *curve = EC_KEY_get0_group(key);
	const BIGNUM *order = EC_GROUP_get0_order(curve);
	BN_CTX *context = BN_CTX_new();
	BIGNUM *r = BN_new();
	BIGNUM *nonce = draw(curve, r, NULL);
	BIGNUM *inverse = BN_mod_inverse(NULL, nonce, order, context);
	ECDSA_SIG *made = NULL;

	must(BN_nnmod(r, r, order, context));
	made = ECDSA_do_sign_ex(digest, DIGEST_BYTES, inverse, r, key);
	must(made != NULL);
	BN_free(inverse);
	BN_free(nonce);
	BN_free(r);
	BN_CTX_free(context);
	return made;
}

TEE_Result TEE_AsymmetricSignDigest(TEE_OperationHandle operation,
				    const TEE_Attribute *params __unused,
				    uint32_t paramCount __unused,
				    const void *digest, size_t digestLen,
				    void *signature, size_t *signatureLen)
{
	EC_KEY *key = NULL;
	BIGNUM *scalar = NULL;
	ECDSA_SIG *made = NULL;

	if (!fits(signature, signatureLen, 2 * (size_t)P256_BYTES))
		return TEE_ERROR_SHORT_BUFFER;
	key = begin(operation, TEE_MODE_SIGN, digest, digestLen);
	scalar = number(operation->key.bytes);
	must(EC_KEY_set_private_key(key, scalar));
	made = sign(key, digest);
	save(signature, ECDSA_SIG_get0_r(made));
	save((uint8_t *)signature + P256_BYTES, ECDSA_SIG_get0_s(made));
	ECDSA_SIG_free(made);
	BN_free(scalar);
	EC_KEY_free(key);
	return TEE_SUCCESS;
}

TEE_Result TEE_AsymmetricVerifyDigest(TEE_OperationHandle operation,
				      const TEE_Attribute *params __unused,
				      uint32_t paramCount __unused,
				      const void *digest, size_t digestLen,
				      const void *signature,
				      size_t signatureLen)
{
	EC_KEY *key = begin(operation, TEE_MODE_VERIFY, digest, digestLen);
	BIGNUM *x = number(operation->key.point);
	BIGNUM *y = number(&operation->key.point[P256_BYTES]);
	ECDSA_SIG *given = ECDSA_SIG_new();
	int verdict = 0;

	simulator_require(signatureLen == 2 * (size_t)P256_BYTES,
			  "a signature of 64 bytes");
	simulator_require(EC_KEY_set_public_key_affine_coordinates(key, x, y),
			  "a point on the curve");
	must(ECDSA_SIG_set0(given, number(signature),
			    number((const uint8_t *)signature + P256_BYTES)));
	verdict = ECDSA_do_verify(digest, DIGEST_BYTES, given, key);
	ECDSA_SIG_free(given);
	BN_free(y);
	BN_free(x);
	EC_KEY_free(key);
	return verdict == 1 ? TEE_SUCCESS : TEE_ERROR_SIGNATURE_INVALID;
}
