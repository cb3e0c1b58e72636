/* The certificate is DER with a fixed shape. Only the key's size varies. */
#include "attest.h"

#include "../../src/keccak/sponge.h"
#include "../keys/keys.h"
#include "device.h"
#include "sets.h"

enum tag {
	BOOLEAN = 0x01,
	INTEGER = 0x02,
	BIT_STRING = 0x03,
	OCTET_STRING = 0x04,
	SEQUENCE = 0x30,
};

#define LONG_HEADER 4 /* of contents with 256 to 65,535 bytes */
#define SIGNATURE_BYTES 3309

/* What comes before the subject's key. The dots are filled in. */
static const char head[] =
	"\xa0\x03\x02\x01\x02"	   /* version 3 */
	"\x02\x10................" /* serialNumber */
	"\x30\x0b\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03\x12" /* ML-DSA-65 */
	"\x30\x32\x31\x30\x30\x2e\x06\x03\x55\x04\x03\x0c\x27" /* issuer: CN */
	"device ................................"
	"\x30\x20\x17\x0d" /* validity: always, since a TA has no trusted clock
			    */
	"700101000000Z\x18\x0f"
	"99991231235959Z"
	"\x30\x17\x31\x15\x30\x13\x06\x03\x55\x04\x03\x0c\x0c" /* subject: CN */
	"attested key";

enum {
	HEAD_BYTES = sizeof(head) - 1,
	SERIAL_AT = 7,
	SERIAL_BYTES = 16,
	ALGORITHM_AT = 23,
	ALGORITHM_BYTES = 13,
	DEVICE_AT = 56,
	CLAIMS_BYTES = 83,
};

/* The one extension, up to its claims. Its OID is 2.25 and the service's UUID.
 */
static const uint8_t extension[] = {0xa3,	  CLAIMS_BYTES + 30,
				    SEQUENCE,	  CLAIMS_BYTES + 28,
				    SEQUENCE,	  CLAIMS_BYTES + 26,
				    0x06,	  0x14,
				    0x69,	  0x83,
				    0x8f,	  0xe1,
				    0xda,	  0xaa,
				    0xaa,	  0xad,
				    0xc2,	  0xbc,
				    0xfd,	  0x9a,
				    0xb0,	  0x87,
				    0xb1,	  0xb7,
				    0xf9,	  0x93,
				    0xcb,	  0x43,
				    OCTET_STRING, CLAIMS_BYTES + 2,
				    SEQUENCE,	  CLAIMS_BYTES};

typedef struct {
	uint8_t *bytes;
	size_t size;
} writer;

/* Every certificate fits, so the test only shows that to the analysis. */
static void put(writer *out, const void *bytes, size_t size)
{
	if (size > IDENTITY_CERTIFICATE_MAX ||
	    out->size > IDENTITY_CERTIFICATE_MAX - size)
		return;
	memcpy(&out->bytes[out->size], bytes, size);
	out->size += size;
}

static void put_long_header(writer *out, enum tag tag, size_t size)
{
	const uint8_t header[LONG_HEADER] = {tag, 0x82, (uint8_t)(size >> 8),
					     (uint8_t)size};

	put(out, header, sizeof(header));
}

static void put_short(writer *out, enum tag tag, const uint8_t *bytes,
		      size_t size)
{
	const uint8_t header[2] = {tag, (uint8_t)size};

	put(out, header, sizeof(header));
	put(out, bytes, size);
}

static void put_byte(writer *out, enum tag tag, uint8_t value)
{
	put_short(out, tag, &value, 1);
}

static void put_bits(writer *out, const uint8_t *bytes, size_t size)
{
	const uint8_t unused_bits = 0;

	put_long_header(out, BIT_STRING, 1 + size);
	put(out, &unused_bits, 1);
	put(out, bytes, size);
}

static void put_head(writer *out, const uint8_t nonce[IDENTITY_NONCE_BYTES],
		     const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES])
{
	static const char digits[] = "0123456789abcdef";
	uint8_t bytes[HEAD_BYTES];

	memcpy(bytes, head, sizeof(bytes));
	keccak_hash(&bytes[SERIAL_AT], SERIAL_BYTES, &keccak_shake256, nonce,
		    IDENTITY_NONCE_BYTES, public_key,
		    IDENTITY_PUBLIC_KEY_BYTES);
	/* It must be positive, with no leading zero. */
	bytes[SERIAL_AT] = (bytes[SERIAL_AT] & 0x3f) | 0x40;
	for (size_t i = 0; i < 16; i++) {
		bytes[DEVICE_AT + 2 * i] = (uint8_t)digits[device.id[i] >> 4];
		bytes[DEVICE_AT + 2 * i + 1] =
			(uint8_t)digits[device.id[i] & 15];
	}
	put(out, bytes, sizeof(bytes));
}

static void put_claims(writer *out, const identity_key *key,
		       const uint8_t nonce[IDENTITY_NONCE_BYTES])
{
	put(out, extension, sizeof(extension));
	put_byte(out, INTEGER, 1);
	put_short(out, OCTET_STRING, nonce, IDENTITY_NONCE_BYTES);
	put_byte(out, INTEGER, key->origin);
	put_byte(out, INTEGER, key->use);
	put_byte(out, BOOLEAN, service_is_locked() ? 0xff : 0);
	put_byte(out, BOOLEAN, service_resists_rollback() ? 0xff : 0);
	put_short(out, OCTET_STRING, device.authority,
		  sizeof(device.authority));
}

/* All but the signature. Returns the size of what is signed. */
static size_t put_unsigned(writer *out, const identity_scheme *scheme,
			   const identity_key *key,
			   const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
			   const uint8_t nonce[IDENTITY_NONCE_BYTES])
{
	const size_t oid = 2 + (size_t)scheme->oid[1];
	const size_t bits = scheme->public_bytes;
	const size_t key_info = 2 + oid + LONG_HEADER + 1 + bits;
	const size_t body = HEAD_BYTES + LONG_HEADER + key_info +
			    sizeof(extension) + CLAIMS_BYTES;

	put_long_header(out, SEQUENCE,
			LONG_HEADER + body + ALGORITHM_BYTES + LONG_HEADER + 1 +
				SIGNATURE_BYTES);
	put_long_header(out, SEQUENCE, body);
	put_head(out, nonce, public_key);
	put_long_header(out, SEQUENCE, key_info);
	put_short(out, SEQUENCE, scheme->oid, oid);
	put_bits(out, &public_key[1], bits);
	put_claims(out, key, nonce);
	return LONG_HEADER + body;
}

int attest_key(uint8_t *certificate, size_t *size, const identity_key *key,
	       const uint8_t nonce[IDENTITY_NONCE_BYTES])
{
	const identity_scheme *scheme = scheme_of(key->type);
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
	uint8_t signature[SIGNATURE_BYTES] = {0};
	uint8_t key_hash[MLDSA_KEY_HASH_BYTES];
	uint8_t mu[MLDSA_MU_BYTES];
	writer out = {certificate, 0};
	identity_key signer;
	size_t signed_size = 0;
	int status = device_find_key(&signer);

	if (status)
		return status;
	if (!scheme)
		return IDENTITY_WRONG_TYPE;
	status = keyring_public_half(public_key, key);
	if (status)
		return status;
	signed_size = put_unsigned(&out, scheme, key, public_key, nonce);

	scheme_public_key(public_key, IDENTITY_ML_DSA_65, signer.seed);
	scheme_key_hash(key_hash, public_key);
	if (mldsa_mu(mu, key_hash, NULL, 0, &certificate[LONG_HEADER],
		     signed_size) ||
	    !mldsa_65_sign_from(signature, signer.seed, mu))
		return IDENTITY_GAVE_UP;
	put(&out, &head[ALGORITHM_AT], ALGORITHM_BYTES);
	put_bits(&out, signature, sizeof(signature));
	*size = out.size;
	return 0;
}
