#include "credential.h"

enum {
	CLAIM_SUBJECT = 2,
	CLAIM_CONFIRMATION = 8,
	CONFIRMATION_KEY = 1,
	KEY_TYPE = 1,
	KEY_ID = 2,
	KEY_ALGORITHM = 3,
	KEY_CURVE = -1,
	KEY_X = -2,
	KEY_Y = -3,
	KEY_PUBLIC = -1,
	CURVE_P256 = 1,
	ALGORITHM_MLKEM512 = -65537, /* in the range for private use */
};

static void set_claims(claims *encoded, const uint8_t *bytes, size_t size)
{
	const size_t kept = at_most(size, EDHOC_CREDENTIAL_MAX);

	encoded->size = (uint16_t)kept;
	for (size_t i = 0; i < kept; i++)
		encoded->bytes[i] = bytes[i];
}

static void put_key(int *status, buffer *out, const party *who)
{
	uint8_t y[SPLIT_P256_BYTES] = {0};

	put_head(out, CBOR_MAP, who->key_type == EDHOC_P256 ? 5 : 4);
	put_int(out, KEY_TYPE);
	put_int(out, who->key_type);
	put_int(out, KEY_ID);
	put_bytes(out, who->kid.bytes, at_most(who->kid.size, EDHOC_ID_MAX));
	if (who->key_type == EDHOC_P256) {
		/* ECDH gives the same x for a point and its negative. */
		fail(status, split_p256_lift(y, who->key.bytes));
		put_int(out, KEY_CURVE);
		put_int(out, CURVE_P256);
		put_int(out, KEY_X);
		put_bytes(out, who->key.bytes, SPLIT_P256_BYTES);
		put_int(out, KEY_Y);
		put_bytes(out, y, sizeof(y));
	} else {
		put_int(out, KEY_ALGORITHM);
		put_int(out, ALGORITHM_MLKEM512);
		put_int(out, KEY_PUBLIC);
		put_bytes(out, who->key.bytes, EK_BYTES);
	}
}

/* CBOR text must be UTF-8 (RFC 3629, section 4). */
static bool is_utf8(const uint8_t *text, size_t size)
{
	uint32_t point = 0;
	uint32_t least = 0;
	unsigned missing = 0;

	for (size_t i = 0; i < size; i++) {
		const uint32_t byte = text[i];

		if ((byte >> 6 == 2) != (missing > 0))
			return false;
		if (missing) {
			point = point << 6 | (byte & 0x3f);
			missing--;
		} else if (byte >= 0xf0) {
			point = byte & 0x0f, least = 0x10000, missing = 3;
		} else if (byte >= 0xe0) {
			point = byte & 0x0f, least = 0x800, missing = 2;
		} else if (byte >= 0xc0) {
			point = byte & 0x1f, least = 0x80, missing = 1;
		}
		if (!missing && (point < least || point > 0x10ffff ||
				 point >> 11 == 0xd800 >> 11))
			return false;
	}
	return !missing;
}

void encode_party(int *status, party *who, const uint8_t *subject,
		  size_t subject_size)
{
	buffer out = {0};

	require(status, is_utf8(subject, subject_size), EDHOC_BAD_ARGUMENT);
	put_head(&out, CBOR_MAP, subject_size ? 2 : 1);
	if (subject_size) {
		put_int(&out, CLAIM_SUBJECT);
		put_head(&out, CBOR_TEXT, (uint32_t)subject_size);
		put_raw(&out, subject, subject_size);
	}
	put_int(&out, CLAIM_CONFIRMATION);
	put_head(&out, CBOR_MAP, 1);
	put_int(&out, CONFIRMATION_KEY);
	put_key(status, &out, who);
	require(status, out.size <= EDHOC_CREDENTIAL_MAX, EDHOC_TOO_LONG);
	set_claims(&who->encoded, out.bytes, out.size);
}

/* Gives the value that a map has, once only, under this label. */
static reader member(reader map, int64_t label)
{
	reader value = map;
	unsigned found = 0;

	for (uint32_t left = take_head(&map, CBOR_MAP); left && !*map.status;
	     left--) {
		if (next_type(&map) > CBOR_NEGATIVE) {
			skip_item(&map);
		} else if (take_int(&map) == label) {
			value = map;
			found++;
		}
		skip_item(&map);
	}
	require(map.status, found == 1, EDHOC_MALFORMED);
	return value;
}

static int64_t int_member(reader map, int64_t label)
{
	reader value = member(map, label);

	return take_int(&value);
}

void decode_party(int *status, party *who)
{
	int flaw = 0;
	reader all = {who->encoded.bytes, 0, claims_size(&who->encoded), &flaw};
	const reader key =
		member(member(all, CLAIM_CONFIRMATION), CONFIRMATION_KEY);
	const int64_t key_type = int_member(key, KEY_TYPE);
	reader value = member(key, KEY_ID);
	bool known = false;

	who->kid = as_identifier(take_bytes(&value));
	if (key_type == EDHOC_P256) {
		known = int_member(key, KEY_CURVE) == CURVE_P256;
		value = member(key, KEY_X);
	} else if (key_type == EDHOC_MLKEM512) {
		known = int_member(key, KEY_ALGORITHM) == ALGORITHM_MLKEM512;
		value = member(key, KEY_PUBLIC);
	}
	who->key_type = (uint8_t)key_type;
	take_sized(who->key.bytes, public_key_size(who->key_type), &value);
	skip_item(&all);
	expect_end(&all);
	require(status, !flaw && known && who->kid.size, EDHOC_BAD_CREDENTIAL);
}

void admit_party(int *status, party *who, const uint8_t *bytes, size_t size)
{
	set_claims(&who->encoded, bytes, size);
	decode_party(status, who);
	check_public_key(status, &who->key, who->key_type);
}
