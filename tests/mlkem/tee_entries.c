/* For tee.split only: the functions of split_tee.h that HPKE does not reach. */
#include <split.h>
#include <split_tee.h>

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
