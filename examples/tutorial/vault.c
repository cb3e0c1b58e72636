/* Tags messages with a key that never leaves the TA. See docs/tutorial.md. */
#include <split.h>
#include <string.h>

#include "lib/siphash.h"

/* clang-format off */

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

/* Makes a key. */
SPLIT_ENTRY void generate(SPLIT_NEW siphash_key *key)
{
	uint8_t bytes[SIPHASH_KEY_BYTES];

	entropy(bytes, sizeof(bytes));
	siphash_load(key, bytes);
}

/* Tags a message. */
SPLIT_ENTRY void sign(
	SPLIT_RELEASE("a tag does not reveal the key") uint8_t tag[8],
	SPLIT_HANDLE const siphash_key *key,
	SPLIT_CHOSEN("any message may be tagged")
	SPLIT_LEN(size, 1024) const uint8_t *message, size_t size)
{
	siphash(tag, key, message, size);
}

static int differ(const uint8_t *a, const uint8_t *b, size_t size)
{
	uint8_t bits = 0;

	for (size_t i = 0; i < size; i++)
		bits |= a[i] ^ b[i];
	return (bits + 255) >> 8;
}

/* Fails unless the tag is the message's. */
SPLIT_ENTRY SPLIT_RELEASE("the verdict") int check(
	SPLIT_CHOSEN("a wrong guess learns only that") const uint8_t tag[8],
	SPLIT_HANDLE const siphash_key *key,
	SPLIT_CHOSEN("any message may be checked")
	SPLIT_LEN(size, 1024) const uint8_t *message, size_t size)
{
	uint8_t expected[SIPHASH_TAG_BYTES];

	siphash(expected, key, message, size);
	return differ(expected, tag, sizeof(expected));
}

/* Spells a tag in hexadecimal. It needs no secret. */
SPLIT_ENTRY void spell(SPLIT_OUT char text[17], SPLIT_IN const uint8_t tag[8])
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < 8; i++) {
		text[2 * i] = digits[tag[i] >> 4];
		text[2 * i + 1] = digits[tag[i] & 15];
	}
}
