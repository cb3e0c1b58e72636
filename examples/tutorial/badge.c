/* Tags messages with a stored key, behind a PIN. See docs/tutorial.md. */
#include <split.h>
#include <split_tee.h>
#include <stdbool.h>
#include <string.h>

#define TRIES 3

enum {
	WRONG_PIN = 1,
	BLOCKED,
	PIN_IS_SET,
	BAD_RANGE
};

/* clang-format off */

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

typedef struct {
	uint8_t bytes[32];
	uint8_t label[16];
} key;

/* Makes a key, with a label for people to read. */
SPLIT_ENTRY void generate(
	SPLIT_NEW key *k,
	SPLIT_CHOSEN("a label is only shown") const uint8_t label[16])
{
	entropy(k->bytes, sizeof(k->bytes));
	memcpy(k->label, label, sizeof(k->label));
}

static struct {
	bool is_set;
	uint8_t tries_left;
	uint8_t digits[4];
} pin;

/* Sets the PIN, once. */
SPLIT_ENTRY int set_pin(
	SPLIT_SECRET SPLIT_CHOSEN("the owner picks it") const uint8_t digits[4])
{
	if (pin.is_set)
		return PIN_IS_SET;
	memcpy(pin.digits, digits, sizeof(pin.digits));
	pin.tries_left = TRIES;
	pin.is_set = true;
	return 0;
}

static bool differ(const uint8_t *a, const uint8_t *b, size_t size)
{
	uint8_t bits = 0;

	for (size_t i = 0; i < size; i++)
		bits |= a[i] ^ b[i];
	return (bits + 255) >> 8;
}

static int check_pin(const uint8_t guess[4])
{
	bool is_wrong = true;

	if (!pin.tries_left)
		return BLOCKED;
	pin.tries_left--;
	is_wrong = differ(guess, pin.digits, sizeof(pin.digits));
	SPLIT_DECLASSIFY(&is_wrong, sizeof(is_wrong), "the try has been counted");
	if (is_wrong)
		return WRONG_PIN;
	pin.tries_left = TRIES;
	return 0;
}

/* Tags a message, if the PIN is right. */
SPLIT_ENTRY int sign(
	SPLIT_RELEASE("an HMAC does not reveal the key") uint8_t tag[32],
	SPLIT_HANDLE const key *k,
	SPLIT_SECRET SPLIT_CHOSEN("a guess costs a try") const uint8_t guess[4],
	SPLIT_CHOSEN("any message may be tagged")
	SPLIT_LEN(size, 256) const uint8_t *message, size_t size)
{
	int status = check_pin(guess);

	if (status)
		return status;
	return split_hmac_sha256(tag, k->bytes, sizeof(k->bytes), message, size);
}

/* Reads a part of the key's label. */
SPLIT_ENTRY int read_label(
	SPLIT_OUT SPLIT_LEN(size, 16) uint8_t *out,
	SPLIT_HANDLE const key *k, size_t offset, size_t size)
{
	if (offset > 16 || size > 16 - offset)
		return BAD_RANGE;
	memcpy(out, k->label + offset, size);
	return 0;
}
