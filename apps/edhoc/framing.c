#include "framing.h"

#include <string.h>

#define CBOR_BYTES 0x40
#define CBOR_TEXT 0x60
#define ONE_BYTE_LENGTH 24

enum error_code {
	UNSPECIFIED = 1,
	WRONG_SUITE = 2,
	UNKNOWN_CREDENTIAL = 3,
};

/* Such a byte is a whole CBOR integer, and travels without a header. */
static bool is_bare(uint8_t byte)
{
	return (byte & 0xdf) < ONE_BYTE_LENGTH;
}

static void append(struct body *body, const uint8_t *data, size_t size)
{
	memcpy(body->data + body->size, data, size);
	body->size += size;
}

void frame(struct body *request, const edhoc_identifier *connection,
	   struct bytes message)
{
	uint8_t size = connection ? connection->size : 0;

	request->size = 0;
	if (!connection)
		append(request, (uint8_t[]){MESSAGE_1_PREFIX}, 1);
	else if (size >= ONE_BYTE_LENGTH)
		append(request, (uint8_t[]){CBOR_BYTES + ONE_BYTE_LENGTH, size},
		       2);
	else if (size != 1 || !is_bare(connection->bytes[0]))
		append(request, (uint8_t[]){CBOR_BYTES + size}, 1);
	if (connection)
		append(request, connection->bytes, size);
	append(request, message.data, message.size);
}

/* The server's identifiers are short, so one byte is all the header. */
bool take_connection(edhoc_identifier *connection, struct bytes *request)
{
	size_t header = 0;
	size_t size = 1;

	if (!request->size)
		return false;
	if (!is_bare(request->data[0])) {
		header = 1;
		size = (uint8_t)(request->data[0] - CBOR_BYTES);
	}
	if (size >= ONE_BYTE_LENGTH || header + size > request->size ||
	    (header && size == 1 && is_bare(request->data[1])))
		return false;
	connection->size = size;
	memcpy(connection->bytes, request->data + header, size);
	request->data += header + size;
	request->size -= header + size;
	return true;
}

bool is_refusal(struct bytes message)
{
	return message.size && message.data[0] < CBOR_BYTES;
}

const char *describe_refusal(char text[REFUSAL_TEXT_MAX], struct bytes message)
{
	uint8_t code = message.size > 1 ? message.data[0] : 0;
	uint8_t length = code ? message.data[1] - CBOR_TEXT : 0;
	size_t size = 0;

	if (code == WRONG_SUITE)
		return "it wants another cipher suite";
	if (code == UNKNOWN_CREDENTIAL)
		return "it has not pinned our credential";
	if (code != UNSPECIFIED || !length || length > ONE_BYTE_LENGTH + 1)
		return "it gave no reason that we know";
	for (size_t at = length < ONE_BYTE_LENGTH
				 ? 2
				 : 3 + length - ONE_BYTE_LENGTH;
	     at < message.size && size < REFUSAL_TEXT_MAX - 1; at++) {
		uint8_t c = message.data[at];

		text[size++] = c >= ' ' && c < 0x7f ? c : '?';
	}
	text[size] = '\0';
	return text;
}
