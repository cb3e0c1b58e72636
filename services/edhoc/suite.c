#include "suite.h"

#include "shake.h"

#define SHA256_BYTES 32
#define AES_KEY_BYTES 16

bool supports(uint8_t key_type, int64_t suite)
{
	if (key_type == EDHOC_P256)
		return suite == EDHOC_P256_SHA256;
	return suite == EDHOC_MLKEM512_SHA256 ||
	       suite == EDHOC_MLKEM512_SHAKE256;
}

cipher_suite select_suite(int64_t suite, int *status)
{
	return (cipher_suite){
		.status = status,
		.hash_size = suite == EDHOC_MLKEM512_SHAKE256 ? HASH_MAX
							      : SHA256_BYTES,
		.mac_size = suite == EDHOC_P256_SHA256 ? 8 : MAC_MAX,
	};
}

void put_digest(buffer *out, const cipher_suite *suite, const digest *value)
{
	put_bytes(out, value->bytes, suite->hash_size);
}

/* No input is long enough to fill a buffer, but none may be cut unnoticed. */
static bool may_run(const cipher_suite *suite, size_t input_size)
{
	require(suite->status, input_size < BUFFER_BYTES, EDHOC_TOO_LONG);
	return !*suite->status;
}

static bool uses_shake(const cipher_suite *suite)
{
	return suite->hash_size == HASH_MAX;
}

void hash(const cipher_suite *suite, digest *out, const uint8_t *data,
	  size_t size)
{
	if (!may_run(suite, size))
		return;
	if (uses_shake(suite))
		shake_hash(out->bytes, data, size);
	else
		*suite->status = split_sha256(out->bytes, data, size);
}

void extract(const cipher_suite *suite, digest *prk, const digest *salt,
	     const shared_secret *shared)
{
	if (*suite->status)
		return;
	if (uses_shake(suite))
		kmac(prk->bytes, HASH_MAX, salt->bytes, shared->bytes,
		     SHARED_BYTES);
	else
		*suite->status =
			split_hmac_sha256(prk->bytes, salt->bytes, SHA256_BYTES,
					  shared->bytes, SHARED_BYTES);
}

/* HKDF-Expand (RFC 5869). */
static void expand(const cipher_suite *suite, uint8_t *out, size_t size,
		   const digest *prk, const buffer *info)
{
	uint8_t block[SHA256_BYTES] = {0};
	buffer input = {0};

	for (size_t i = 0; i < size; i++) {
		if (i % SHA256_BYTES == 0) {
			input.size = 0;
			put_raw(&input, block, i ? SHA256_BYTES : 0);
			put_raw(&input, info->bytes, info->size);
			put_byte(&input, (uint8_t)(i / SHA256_BYTES + 1));
			if (!may_run(suite, input.size))
				return;
			*suite->status = split_hmac_sha256(
				block, prk->bytes, SHA256_BYTES, input.bytes,
				input.size);
		}
		out[i] = block[i % SHA256_BYTES];
	}
}

void derive(const cipher_suite *suite, uint8_t *out, size_t size,
	    const digest *prk, uint32_t label, const uint8_t *context,
	    size_t context_size)
{
	buffer info = {0};

	put_head(&info, CBOR_UNSIGNED, label);
	put_bytes(&info, context, context_size);
	put_head(&info, CBOR_UNSIGNED, (uint32_t)size);
	if (!may_run(suite, info.size))
		return;
	if (uses_shake(suite))
		kmac(out, size, prk->bytes, info.bytes, info.size);
	else
		expand(suite, out, size, prk, &info);
}

typedef struct {
	buffer associated;
	uint8_t key[AES_KEY_BYTES];
	uint8_t nonce[SPLIT_CCM_NONCE_BYTES];
	uint8_t tag[MAC_MAX];
	uint8_t text[EDHOC_PLAINTEXT_MAX];
} encrypt0;

/* Returns whether the AEAD may run on a text of this size. */
static bool prepare(const cipher_suite *suite, encrypt0 *cose,
		    const digest *prk, uint32_t label, const digest *transcript,
		    size_t size)
{
	/* The start of ["Encrypt0", h'', TH]. */
	static const uint8_t start[] = {0x83, 0x68, 'E', 'n', 'c', 'r',
					'y',  'p',  't', '0', 0x40};

	put_raw(&cose->associated, start, sizeof(start));
	put_digest(&cose->associated, suite, transcript);
	derive(suite, cose->key, sizeof(cose->key), prk, label,
	       transcript->bytes, suite->hash_size);
	derive(suite, cose->nonce, sizeof(cose->nonce), prk, label + 1,
	       transcript->bytes, suite->hash_size);
	require(suite->status, size <= EDHOC_PLAINTEXT_MAX, EDHOC_TOO_LONG);
	return !*suite->status;
}

void seal(const cipher_suite *suite, buffer *out, const digest *prk,
	  uint32_t label, const digest *transcript, const buffer *plaintext)
{
	const size_t size = at_most(plaintext->size, EDHOC_PLAINTEXT_MAX);
	encrypt0 cose = {0};

	if (!prepare(suite, &cose, prk, label, transcript, plaintext->size))
		return;
	*suite->status = split_aes_ccm_seal(
		cose.text, cose.tag, suite->mac_size, cose.key, AES_KEY_BYTES,
		cose.nonce, cose.associated.bytes, cose.associated.size,
		plaintext->bytes, size);
	put_raw(out, cose.text, size);
	put_raw(out, cose.tag, suite->mac_size);
}

void unseal(const cipher_suite *suite, buffer *plaintext, const digest *prk,
	    uint32_t label, const digest *transcript, reader sealed)
{
	const size_t whole = sealed.end - sealed.at;
	const size_t size =
		at_most(whole - suite->mac_size, EDHOC_PLAINTEXT_MAX);
	encrypt0 cose = {0};
	int verdict = 0;

	require(suite->status, whole >= suite->mac_size, EDHOC_MALFORMED);
	if (!prepare(suite, &cose, prk, label, transcript,
		     whole - suite->mac_size))
		return;
	take_raw(cose.text, size, &sealed);
	take_raw(cose.tag, suite->mac_size, &sealed);
	verdict = split_aes_ccm_open(plaintext->bytes, cose.tag,
				     suite->mac_size, cose.key, AES_KEY_BYTES,
				     cose.nonce, cose.associated.bytes,
				     cose.associated.size, cose.text, size);
	SPLIT_DECLASSIFY(&verdict, sizeof(verdict),
			 "an AEAD tells whether a message is genuine");
	SPLIT_DECLASSIFY(plaintext->bytes, sizeof(plaintext->bytes),
			 "a plaintext has identifiers and a MAC, but no key");
	*suite->status = verdict == SPLIT_TEE_FORGED ? EDHOC_FORGED : verdict;
	plaintext->size = size;
}
