#include "cbor.h"

/* The low five bits of a head: the argument, or how many bytes it takes. */
enum {
	ONE_BYTE = 24,
	TWO_BYTES = 25,
	FOUR_BYTES = 26,
	EIGHT_BYTES = 27,
};

void put_byte(buffer *out, uint8_t byte)
{
	if (out->size < sizeof(out->bytes))
		out->bytes[out->size++] = byte;
}

void put_raw(buffer *out, const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		put_byte(out, bytes[i]);
}

void put_rest(buffer *out, reader in)
{
	for (size_t i = in.at; i < in.end; i++)
		put_byte(out, in.bytes[i]);
}

static uint32_t shortest_form(uint32_t argument)
{
	if (argument < ONE_BYTE)
		return argument;
	if (argument <= UINT8_MAX)
		return ONE_BYTE;
	return argument <= UINT16_MAX ? TWO_BYTES : FOUR_BYTES;
}

void put_head(buffer *out, enum cbor_type type, uint32_t argument)
{
	const uint32_t form = shortest_form(argument);

	put_byte(out, (uint8_t)((uint32_t)type << 5 | form));
	if (form >= FOUR_BYTES) {
		put_byte(out, (uint8_t)(argument >> 24));
		put_byte(out, (uint8_t)(argument >> 16));
	}
	if (form >= TWO_BYTES)
		put_byte(out, (uint8_t)(argument >> 8));
	if (form >= ONE_BYTE)
		put_byte(out, (uint8_t)argument);
}

void put_int(buffer *out, int32_t value)
{
	if (value < 0)
		put_head(out, CBOR_NEGATIVE, ~(uint32_t)value);
	else
		put_head(out, CBOR_UNSIGNED, (uint32_t)value);
}

void put_bytes(buffer *out, const uint8_t *bytes, size_t size)
{
	put_head(out, CBOR_BYTES, (uint32_t)size);
	put_raw(out, bytes, size);
}

static bool is_small_int(uint8_t byte)
{
	return byte >> 5 <= CBOR_NEGATIVE && (byte & 31) < ONE_BYTE;
}

static bool travels_bare(const identifier *id)
{
	return id->size == 1 && is_small_int(id->bytes[0]);
}

void put_identifier(buffer *out, const identifier *id)
{
	if (travels_bare(id))
		put_byte(out, id->bytes[0]);
	else
		put_bytes(out, id->bytes, at_most(id->size, EDHOC_ID_MAX));
}

reader read_buffer(const buffer *from, int *status)
{
	return (reader){from->bytes, 0, from->size, status};
}

static uint8_t take_byte(reader *in)
{
	if (in->at < in->end)
		return in->bytes[in->at++];
	fail(in->status, EDHOC_MALFORMED);
	return 0;
}

enum cbor_type next_type(const reader *in)
{
	if (*in->status || in->at >= in->end)
		return CBOR_END;
	return (enum cbor_type)(in->bytes[in->at] >> 5);
}

void take_raw(uint8_t *out, size_t size, reader *in)
{
	for (size_t i = 0; i < size; i++)
		out[i] = take_byte(in);
}

uint32_t take_head(reader *in, enum cbor_type type)
{
	const uint32_t first = take_byte(in);
	const uint32_t form = first & 31;
	uint32_t argument = form;

	if (form >= ONE_BYTE)
		argument = take_byte(in);
	if (form >= TWO_BYTES)
		argument = argument << 8 | take_byte(in);
	if (form >= FOUR_BYTES) {
		argument = argument << 8 | take_byte(in);
		argument = argument << 8 | take_byte(in);
	}
	/* This also refuses 64-bit arguments and indefinite lengths. */
	require(in->status, form == shortest_form(argument), EDHOC_MALFORMED);
	require(in->status, first >> 5 == type, EDHOC_MALFORMED);
	return *in->status ? 0 : argument;
}

int64_t take_int(reader *in)
{
	if (next_type(in) == CBOR_NEGATIVE)
		return -1 - (int64_t)take_head(in, CBOR_NEGATIVE);
	return take_head(in, CBOR_UNSIGNED);
}

static reader take_string(reader *in, enum cbor_type type)
{
	const size_t size = take_head(in, type);
	reader contents = *in;

	require(in->status, size <= in->end - in->at, EDHOC_MALFORMED);
	contents.end = at_most(in->at + size, in->end);
	in->at = contents.end;
	return contents;
}

reader take_bytes(reader *in)
{
	return take_string(in, CBOR_BYTES);
}

void take_sized(uint8_t *out, size_t size, reader *in)
{
	reader contents = take_bytes(in);

	take_raw(out, size, &contents);
	expect_end(&contents);
}

identifier take_identifier(reader *in)
{
	identifier id = {.size = 1};

	if (next_type(in) == CBOR_BYTES) {
		id = as_identifier(take_bytes(in));
		require(in->status, !travels_bare(&id), EDHOC_MALFORMED);
	} else {
		id.bytes[0] = take_byte(in);
		require(in->status, travels_bare(&id), EDHOC_MALFORMED);
	}
	return id;
}

/* An integer, a simple value or a float, of any width. */
static void skip_number(reader *in)
{
	const uint32_t form = take_byte(in) & 31;

	require(in->status, form <= EIGHT_BYTES, EDHOC_MALFORMED);
	if (form >= ONE_BYTE)
		for (uint32_t left = 1U << (form - ONE_BYTE); left; left--)
			take_byte(in);
}

void skip_item(reader *in)
{
	for (uint64_t pending = 1; pending && !*in->status; pending--) {
		const enum cbor_type type = next_type(in);

		if (type == CBOR_BYTES || type == CBOR_TEXT) {
			take_string(in, type);
		} else if (type <= CBOR_NEGATIVE || type >= CBOR_SIMPLE) {
			skip_number(in);
		} else {
			const uint64_t argument = take_head(in, type);

			if (type == CBOR_ARRAY)
				pending += argument;
			else if (type == CBOR_MAP)
				pending += 2 * argument;
			else
				pending++;
		}
	}
}

void expect_end(const reader *in)
{
	require(in->status, in->at == in->end, EDHOC_MALFORMED);
}

identifier as_identifier(reader in)
{
	const size_t size = at_most(in.end - in.at, EDHOC_ID_MAX);
	identifier id = {.size = (uint8_t)size};

	take_raw(id.bytes, size, &in);
	require(in.status, in.at == in.end, EDHOC_TOO_LONG);
	return id;
}

bool same_identifier(const identifier *a, const identifier *b)
{
	return a->size == b->size &&
	       same_bytes(a->bytes, b->bytes, sizeof(a->bytes));
}

bool same_bytes(const uint8_t *a, const uint8_t *b, size_t size)
{
	uint32_t difference = 0;

	for (size_t i = 0; i < size; i++)
		difference |= (uint32_t)(a[i] ^ b[i]);
	return (difference - 1) >> 31;
}
