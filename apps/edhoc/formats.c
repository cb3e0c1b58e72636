#include "formats.h"

#include <stdio.h>
#include <string.h>

#include "../common/text.h"
#include "hex.h"
#include "link.h"
#include "service.h"

#define FILE_MAX 16384
#define CBOR_MAP 5
#define SECRET_BYTES 16
#define SALT_BYTES 8

static size_t from_hex_file(uint8_t *data, size_t room, const char *name,
			    struct buffer *file)
{
	struct problem problem;

	if (!text_decode(file, &problem))
		fail(BAD_INPUT, "%s %s", name, problem.text);
	return from_hex(data, room, name, buffer_bytes(file));
}

size_t read_credential(uint8_t data[EDHOC_CREDENTIAL_MAX], const char *path)
{
	struct input input = open_input(path);
	struct buffer *file = read_whole(input, FILE_MAX);

	if (!file->size || file->data[0] >> 5 != CBOR_MAP)
		return from_hex_file(data, EDHOC_CREDENTIAL_MAX, input.name,
				     file);
	if (file->size > EDHOC_CREDENTIAL_MAX)
		fail(BAD_INPUT, "%s has more than %d bytes", input.name,
		     EDHOC_CREDENTIAL_MAX);
	memcpy(data, file->data, file->size);
	return file->size;
}

size_t read_private_key(uint8_t data[PRIVATE_KEY_MAX], const char *path)
{
	struct input input = open_input(path);

	return from_hex_file(data, PRIVATE_KEY_MAX, input.name,
			     read_whole(input, FILE_MAX));
}

void write_credential(struct bytes credential)
{
	char text[2 * EDHOC_CREDENTIAL_MAX + 1];

	if (!options.hex) {
		write_output(credential.data, credential.size);
		return;
	}
	write_output(to_hex(text, credential.data, credential.size),
		     2 * credential.size);
	write_output("\n", 1);
}

/* RFC 9528, appendix A.1. All three suites name the same algorithms for it. */
int write_context(edhoc_outcome *outcome, edhoc_handshake_handle handshake,
		  const char *address)
{
	struct {
		uint8_t secret[SECRET_BYTES];
		uint8_t salt[SALT_BYTES];
		char secret_text[2 * SECRET_BYTES + 1];
		char salt_text[2 * SALT_BYTES + 1];
		char line[ADDRESS_TEXT_MAX + 512];
	} s;
	edhoc_keys_handle keys = {0};
	int status =
		status_of(edhoc_finish(session(), &keys, outcome, handshake));

	if (status)
		return status;
	status = status_of(edhoc_export_secret(session(), s.secret,
					       SECRET_BYTES, keys, 0, NULL, 0));
	if (!status)
		status = status_of(edhoc_export_secret(
			session(), s.salt, SALT_BYTES, keys, 1, NULL, 0));
	edhoc_keys_close(session(), keys);
	if (outcome->sender_id.size > OSCORE_ID_MAX)
		status = EDHOC_TOO_LONG;
	if (!status) {
		snprintf(s.line, sizeof(s.line),
			 "{\"version\": 1, \"method\": \"%s\", \"suite\": %d, "
			 "\"peer\": \"%s\", \"address\": \"%s\", "
			 "\"sender_id\": \"%s\", \"recipient_id\": \"%s\", "
			 "\"master_secret\": \"%s\", \"master_salt\": \"%s\", "
			 "\"aead\": \"AES-CCM-16-64-128\", "
			 "\"hkdf\": \"SHA-256\"}\n",
			 name_of(methods, outcome->method), outcome->suite,
			 ID_TEXT(outcome->peer_kid), address,
			 ID_TEXT(outcome->sender_id),
			 ID_TEXT(outcome->recipient_id),
			 to_hex(s.secret_text, s.secret, SECRET_BYTES),
			 to_hex(s.salt_text, s.salt, SALT_BYTES));
		write_output(s.line, strlen(s.line));
	}
	explicit_bzero(&s, sizeof(s));
	return status;
}
