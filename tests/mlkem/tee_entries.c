/* For tee.split only: the functions of split_tee.h that HPKE does not reach. */
#include <split.h>
#include <split_tee.h>
#include <stdbool.h>
#include <string.h>

SPLIT_ENTRY int hash(SPLIT_RELEASE("a test") uint8_t out[32],
		     SPLIT_SECRET SPLIT_CHOSEN("a test") SPLIT_LEN(size, 2048)
			     const uint8_t *in,
		     size_t size)
{
	return split_sha256(out, in, size);
}

SPLIT_ENTRY int mac(SPLIT_RELEASE("a test") uint8_t out[32],
		    SPLIT_SECRET SPLIT_CHOSEN("a test") SPLIT_LEN(size, 2048)
			    const uint8_t *in,
		    size_t size)
{
	return split_hmac_sha256(out, in, size, in, size);
}

SPLIT_ENTRY int unique(SPLIT_RELEASE("a test") uint8_t out[32],
		       SPLIT_CHOSEN("a test") SPLIT_LEN(size, 2048)
			       const uint8_t *in,
		       size_t size)
{
	return split_unique_key(out, in, size);
}

/* The key and the nonce are one input, and `verdict` is what the call gave. */
SPLIT_ENTRY void
ccm(SPLIT_OUT uint8_t out[256 + 16], SPLIT_OUT int *verdict,
    SPLIT_CHOSEN("a test") bool opens,
    SPLIT_CHOSEN("a test") const uint8_t key[16 + 13],
    SPLIT_CHOSEN("a test") SPLIT_LEN(aad_size, 256) const uint8_t *aad,
    size_t aad_size,
    SPLIT_CHOSEN("a test") SPLIT_LEN(size, 256) const uint8_t *in, size_t size,
    SPLIT_CHOSEN("a test") SPLIT_LEN(tag_size, 16) const uint8_t *tag,
    size_t tag_size)
{
	*verdict =
		opens ? split_aes_ccm_open(out, tag, tag_size, key, 16,
					   key + 16, aad, aad_size, in, size)
		      : split_aes_ccm_seal(out, out + 256, tag_size, key, 16,
					   key + 16, aad, aad_size, in, size);
}

SPLIT_ENTRY int lift(SPLIT_OUT uint8_t y[32],
		     SPLIT_CHOSEN("a test") const uint8_t x[32])
{
	return split_p256_lift(y, x);
}

SPLIT_ENTRY int ecdh(SPLIT_OUT uint8_t shared[32],
		     SPLIT_CHOSEN("a test") const uint8_t scalar[32],
		     SPLIT_CHOSEN("a test") const uint8_t x[32])
{
	return split_p256_ecdh(shared, scalar, x);
}

/* A new key's signature shows that its scalar belongs to its point. */
SPLIT_ENTRY int keygen(SPLIT_RELEASE("a test") uint8_t signature[64],
		       SPLIT_RELEASE("a test") uint8_t point[64],
		       SPLIT_CHOSEN("a test") const uint8_t digest[32])
{
	uint8_t scalar[32];
	int status = split_p256_keygen(scalar, point);

	if (status)
		return status;
	status = split_p256_sign(signature, scalar, digest);
	SPLIT_DECLASSIFY(&status, sizeof(status), "a new scalar is in range");
	return status;
}

SPLIT_ENTRY void sign(SPLIT_OUT uint8_t signature[64], SPLIT_OUT int *verdict,
		      SPLIT_CHOSEN("a test") const uint8_t scalar[32],
		      SPLIT_CHOSEN("a test") const uint8_t digest[32])
{
	/* A failure must overwrite this. */
	memset(signature, 0xff, 64);
	*verdict = split_p256_sign(signature, scalar, digest);
}

SPLIT_ENTRY void verify(SPLIT_OUT int *verdict,
			SPLIT_CHOSEN("a test") const uint8_t signature[64],
			SPLIT_CHOSEN("a test") const uint8_t point[64],
			SPLIT_CHOSEN("a test") const uint8_t digest[32])
{
	*verdict = split_p256_verify(signature, point, digest);
}
