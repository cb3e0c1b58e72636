#include "hex.h"

#include <string.h>

#include "../common/text.h"

/* A digit's value, or -1, without a branch on which digit it is. */
static int digit_value(uint8_t c)
{
	unsigned number = (uint8_t)(c - '0');
	unsigned letter = (uint8_t)((c | 0x20) - 'a');

	return (int)(((number + 1) & (number - 10) >> 8) |
		     ((letter + 11) & (letter - 6) >> 8)) -
	       1;
}

static bool starts_with(struct bytes text, size_t at, const char *start)
{
	return text.size - at >= strlen(start) &&
	       !strncasecmp((const char *)text.data + at, start, strlen(start));
}

/* A line ends with LF, CRLF or CR. */
static bool ends_line(struct bytes text, size_t at)
{
	return text.data[at] == '\n' ||
	       (text.data[at] == '\r' && !starts_with(text, at + 1, "\n"));
}

/* How many bytes at this place are not part of the number. */
static size_t filler(struct bytes text, size_t at, bool within_byte)
{
	const uint8_t *here = text.data + at;
	size_t end = at;

	if (*here == '#') {
		while (end < text.size && !ends_line(text, end))
			end++;
		return end - at;
	}
	if (starts_with(text, at, "\xc2\xa0")) /* a no-break space */
		return 2;
	if (*here && strchr(" \t\r\n", *here))
		return 1;
	return !within_byte && (*here == ':' || *here == ',');
}

__attribute__((noreturn)) static void
refuse_character(const char *name, struct bytes text, size_t at)
{
	uint8_t c = text.data[at];
	size_t line = 1;

	for (size_t i = 0; i < at; i++)
		line += ends_line(text, i);
	if (c == ':' || c == ',')
		fail(BAD_INPUT, "%s, line %zu: a byte has two digits", name,
		     line);
	if (c > ' ' && c < 0x7f)
		fail(BAD_INPUT, "%s, line %zu: `%c` is not a hexadecimal digit",
		     name, line, c);
	fail(BAD_INPUT,
	     "%s, line %zu: byte 0x%02x is not a hexadecimal digit (%s)", name,
	     line, c, TEXT_ENCODINGS);
}

size_t from_hex(uint8_t *data, size_t room, const char *name, struct bytes text)
{
	size_t digits = 0;

	for (size_t at = 0; at < text.size;) {
		int value = digit_value(text.data[at]);

		if (value < 0) {
			size_t skipped = filler(text, at, digits % 2);

			if (!skipped)
				refuse_character(name, text, at);
			at += skipped;
		} else if (starts_with(text, at + 1, "x") && !value &&
			   digits % 2 == 0) {
			at += 2;
		} else if (digits / 2 < room) {
			data[digits / 2] = digits % 2 ? data[digits / 2] | value
						      : value << 4;
			digits++;
			at++;
		} else {
			fail(BAD_INPUT, "%s has more than %zu bytes", name,
			     room);
		}
	}
	if (!digits)
		fail(BAD_INPUT, "%s is empty", name);
	if (digits % 2)
		fail(BAD_INPUT, "%s has an odd number of hexadecimal digits",
		     name);
	return digits / 2;
}

char *to_hex(char *text, const uint8_t *data, size_t size)
{
	for (size_t i = 0; i < 2 * size; i++) {
		unsigned value = data[i / 2] >> (i % 2 ? 0 : 4) & 15;

		text[i] = '0' + value + ((9 - value) >> 8 & ('a' - '9' - 1));
	}
	text[2 * size] = '\0';
	return text;
}
