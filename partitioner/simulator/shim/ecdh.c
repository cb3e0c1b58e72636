/* ECDH on P-256. */
#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "crypto.h"

static BIGNUM *coordinate(const TEE_Attribute *params, uint32_t count,
			  uint32_t id)
{
	const TEE_Attribute *found = simulator_attribute(params, count, id);

	touch(found->content.ref.buffer, found->content.ref.length);
	return BN_bin2bn(found->content.ref.buffer,
			 (int)found->content.ref.length, NULL);
}

void TEE_DeriveKey(TEE_OperationHandle operation, const TEE_Attribute *params,
		   uint32_t paramCount, TEE_ObjectHandle derivedKey)
{
	struct key *derived = (struct key *)derivedKey;
	EC_GROUP *curve = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
	EC_POINT *point = EC_POINT_new(curve);
	BIGNUM *x = coordinate(params, paramCount, TEE_ATTR_ECC_PUBLIC_VALUE_X);
	BIGNUM *y = coordinate(params, paramCount, TEE_ATTR_ECC_PUBLIC_VALUE_Y);
	BIGNUM *scalar =
		BN_bin2bn(operation->key.bytes, (int)operation->key.size, NULL);

	simulator_require(operation->mode == TEE_MODE_DERIVE &&
				  derived->type == TEE_TYPE_GENERIC_SECRET &&
				  derived->most_bits >= 8 * P256_BYTES &&
				  !derived->size,
			  "a derivation, into an empty generic secret");
	simulator_require(
		EC_POINT_set_affine_coordinates(curve, point, x, y, NULL) &&
			EC_POINT_mul(curve, point, NULL, point, scalar, NULL) &&
			EC_POINT_get_affine_coordinates(curve, point, x, NULL,
							NULL),
		"a point on the curve, and a scalar that is not zero");
	derived->size = P256_BYTES;
	must(BN_bn2binpad(x, derived->bytes, P256_BYTES) == P256_BYTES);
	BN_free(scalar);
	BN_free(y);
	BN_free(x);
	EC_POINT_free(point);
	EC_GROUP_free(curve);
}
