/*
 * Issues tickets: an authentication tag and check digits for a seat.
 * The mixing function is a toy. See docs/internals/placement.md.
 */
#include <split.h>
#include <stddef.h>
#include <stdint.h>

#define KEY_BYTES 16
#define SEAT_BYTES 16
#define TAG_BYTES 16
#define ROUNDS 12

typedef struct {
	uint8_t bytes[KEY_BYTES];
} issuer;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

static void mix(uint8_t block[16])
{
	uint8_t carry = 1;

	for (size_t i = 0; i < 48; i++) {
		carry = (uint8_t)((carry << 3 | carry >> 5) +
				  block[i % 16] * 167);
		block[i % 16] = carry;
	}
}

static void expand_key(uint8_t round_keys[ROUNDS][16], const issuer *key)
{
	for (size_t round = 0; round < ROUNDS; round++) {
		for (size_t i = 0; i < 16; i++)
			round_keys[round][i] = (uint8_t)(key->bytes[i] + round);
		mix(round_keys[round]);
	}
}

static void authenticate(uint8_t tag[TAG_BYTES], uint8_t round_keys[ROUNDS][16],
			 const uint8_t seat[SEAT_BYTES])
{
	for (size_t i = 0; i < TAG_BYTES; i++)
		tag[i] = seat[i];
	for (size_t round = 0; round < ROUNDS; round++) {
		for (size_t i = 0; i < TAG_BYTES; i++)
			tag[i] ^= round_keys[round][i];
		mix(tag);
	}
}

/* CRC-16/CCITT, which catches a misread seat at the gate. */
static uint16_t check_digits(const uint8_t seat[SEAT_BYTES])
{
	uint16_t crc = 0xffff;

	for (size_t i = 0; i < SEAT_BYTES; i++) {
		crc ^= (uint16_t)(seat[i] << 8);
		for (int bit = 0; bit < 8; bit++)
			crc = (uint16_t)(crc << 1 ^ (crc >> 15) * 0x1021);
	}
	return crc;
}

static void to_hex(char text[2 * TAG_BYTES], const uint8_t tag[TAG_BYTES])
{
	for (size_t i = 0; i < TAG_BYTES; i++) {
		text[2 * i] = "0123456789abcdef"[tag[i] >> 4];
		text[2 * i + 1] = "0123456789abcdef"[tag[i] & 15];
	}
}

/* Makes an issuer's key. */
SPLIT_ENTRY void enrol(SPLIT_NEW issuer *key)
{
	entropy(key->bytes, sizeof(key->bytes));
}

/* Gives the check digits and the printed tag of a ticket for this seat. */
SPLIT_ENTRY void issue(SPLIT_OUT uint16_t *digits,
		       SPLIT_OUT char text[2 * TAG_BYTES],
		       SPLIT_HANDLE const issuer *key,
		       SPLIT_CHOSEN("tags are unforgeable for any seat")
			       const uint8_t seat[SEAT_BYTES])
{
	uint8_t round_keys[ROUNDS][16];
	uint8_t tag[TAG_BYTES];

	*digits = check_digits(seat);

	expand_key(round_keys, key);
	authenticate(tag, round_keys, seat);
	SPLIT_DECLASSIFY(tag, sizeof(tag), "the tag is printed on the ticket");

	to_hex(text, tag);
}
