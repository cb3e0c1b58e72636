/* Error messages (RFC 9528, section 6). They hold no secret. */
#include <split.h>

#include "cbor.h"

enum error_code {
	UNSPECIFIED = 1,
	WRONG_SUITE = 2,
	UNKNOWN_CREDENTIAL = 3,
};

#define CBOR_TRUE 21

/* A bad tag, a bad MAC and a bad plaintext read alike to a forger. */
static const char *diagnosis(int32_t status)
{
	switch (status) {
	case EDHOC_WRONG_METHOD:
		return "unsupported method";
	case EDHOC_CRITICAL_EAD:
		return "unsupported critical EAD";
	case EDHOC_OUT_OF_ORDER:
		return "no handshake awaits this message";
	case EDHOC_BAD_KEY:
	case EDHOC_MALFORMED:
	case EDHOC_TOO_LONG:
	case EDHOC_SAME_CONNECTION_ID:
	case EDHOC_WRONG_PEER:
	case EDHOC_FORGED:
		return "invalid message";
	default:
		return "internal error";
	}
}

static void put_text(buffer *out, const char *text)
{
	uint32_t size = 0;

	while (text[size])
		size++;
	put_head(out, CBOR_TEXT, size);
	put_raw(out, (const uint8_t *)text, size);
}

static void put_suites(buffer *out, uint32_t key_type)
{
	if (key_type == EDHOC_P256) {
		put_int(out, EDHOC_P256_SHA256);
	} else {
		put_head(out, CBOR_ARRAY, 2);
		put_int(out, EDHOC_MLKEM512_SHA256);
		put_int(out, EDHOC_MLKEM512_SHAKE256);
	}
}

/* clang-format off */

/*
 * Gives the error message that tells the peer of an edhoc_status, from an
 * identity of this edhoc_key_type. It is empty if the peer's was one itself.
 */
SPLIT_ENTRY void refusal(
	SPLIT_OUT SPLIT_LEN(size, EDHOC_REFUSAL_MAX) uint8_t *message,
	SPLIT_OUT size_t *size,
	int32_t status,
	uint32_t key_type)
/* clang-format on */
{
	buffer out = {0};

	if (status == EDHOC_WRONG_SUITE) {
		put_int(&out, WRONG_SUITE);
		put_suites(&out, key_type);
	} else if (status == EDHOC_UNKNOWN_PEER) {
		put_int(&out, UNKNOWN_CREDENTIAL);
		put_head(&out, CBOR_SIMPLE, CBOR_TRUE);
	} else if (status != EDHOC_PEER_REFUSED) {
		put_int(&out, UNSPECIFIED);
		put_text(&out, diagnosis(status));
	}
	*size = at_most(out.size, EDHOC_REFUSAL_MAX);
	for (size_t i = 0; i < *size; i++)
		message[i] = out.bytes[i];
}
