/* The textual encoding of RFC 7468, read as leniently as it allows. */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>

#include "client.h"

#define LINE_BYTES 48

static const char digits[] =
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* A digit's value, or -1. Every entry is read, since the text may be a key. */
static int digit_value(uint8_t digit)
{
	unsigned int found = 0;

	for (unsigned int i = 0; i < 64; i++)
		found |= (i + 1) & ((((uint8_t)digits[i] ^ digit) - 1U) >> 8);
	return (int)found - 1;
}

static size_t decode(const char *name, uint8_t *to, const uint8_t *text,
		     const uint8_t *end)
{
	size_t size = 0;
	uint32_t bits = 0;
	unsigned int count = 0;
	bool padded = false;

	for (; text < end; text++) {
		int value = digit_value(*text);

		padded |= *text == '=';
		if (value < 0 && *text && strchr("= \t\r\n", *text))
			continue;
		if (value < 0 || padded)
			fail(BAD_INPUT, "%s: the PEM block is not base64",
			     name);
		bits = (bits << 6 | value) & 0xfff;
		count += 6;
		if (count >= 8) {
			count -= 8;
			to[size++] = bits >> count;
		}
	}
	return size;
}

/* Finds the line `-----WORD LABEL-----`, and returns its start or its end. */
static const uint8_t *find_line(const uint8_t *data, size_t size,
				const char *word, const char *label, bool past)
{
	char line[64];
	size_t length =
		snprintf(line, sizeof(line), "-----%s %s-----", word, label);
	const uint8_t *found = memmem(data, size, line, length);

	return found && past ? found + length : found;
}

__attribute__((noreturn)) static void explain_other_block(const char *name,
							  const char *label,
							  const uint8_t *data,
							  size_t size)
{
	static const char *const others[][2] = {
		{"ENCRYPTED PRIVATE KEY",
		 "an encrypted key; `openssl pkey` decrypts it"},
		{"CERTIFICATE", "a certificate; `openssl x509 -pubkey -noout` "
				"gives its public key"},
		{"PRIVATE KEY", "a private key, where a public one is needed"},
		{"PUBLIC KEY", "a public key, where a private one is needed"},
	};

	for (size_t i = 0; i < sizeof(others) / sizeof(*others); i++)
		if (find_line(data, size, "BEGIN", others[i][0], false))
			fail(BAD_INPUT, "%s is %s", name, others[i][1]);
	fail(BAD_INPUT, "%s has no `%s` block", name, label);
}

/* Windows shells save text as UTF-16, in which ASCII has zeros between it. */
static size_t narrow(uint8_t *data, size_t size)
{
	size_t kept = 0;

	if (size < 2 || data[0] < 0xfe || (data[0] ^ data[1]) != 1)
		return size;
	for (size_t i = 2; i < size; i++)
		if (data[i])
			data[kept++] = data[i];
	return kept;
}

size_t pem_to_der(const char *name, const char *label, uint8_t *data,
		  size_t size)
{
	const uint8_t *start = NULL;
	const uint8_t *end = NULL;

	size = narrow(data, size);
	if (!memmem(data, size, "-----BEGIN ", strlen("-----BEGIN ")))
		return size;
	start = find_line(data, size, "BEGIN", label, true);
	if (!start)
		explain_other_block(name, label, data, size);
	end = find_line(start, data + size - start, "END", label, false);
	if (!end)
		fail(BAD_INPUT, "%s is cut short: it has no END line", name);
	if (find_line(end, data + size - end, "BEGIN", label, false))
		fail(BAD_INPUT, "%s holds more than one key", name);
	return decode(name, data, start, end);
}

static void write_marker(const char *word, const char *label)
{
	char line[64];

	write_output(line, snprintf(line, sizeof(line), "-----%s %s-----\n",
				    word, label));
}

static void write_line(const uint8_t *data, size_t size)
{
	char line[(LINE_BYTES / 3 * 4) + 1];
	size_t length = 0;

	for (size_t i = 0; i < size; i += 3) {
		uint32_t group = 0;

		for (size_t j = 0; j < 3; j++)
			group = group << 8 | (i + j < size ? data[i + j] : 0);
		for (size_t j = 0; j < 4; j++)
			line[length++] = digits[group >> (18 - 6 * j) & 63];
		for (size_t j = size; j < i + 3; j++)
			line[length - 1 - (j - size)] = '=';
	}
	line[length++] = '\n';
	write_output(line, length);
}

void write_pem(const char *label, struct bytes der)
{
	write_marker("BEGIN", label);
	for (size_t i = 0; i < der.size; i += LINE_BYTES)
		write_line(der.data + i, der.size - i < LINE_BYTES
						 ? der.size - i
						 : LINE_BYTES);
	write_marker("END", label);
}
