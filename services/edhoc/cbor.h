/*
 * The deterministic CBOR that EDHOC needs (RFC 8949, section 4.2.1).
 *
 * Errors are sticky: the first is kept in a status, and what follows is
 * harmless. Every byte passes one bounds check, in put_byte() or take_byte().
 */
#ifndef EDHOC_CBOR_H
#define EDHOC_CBOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "codes.h"

/* Above the longest input of a hash: TH, PLAINTEXT, CRED and a ciphertext. */
#define BUFFER_BYTES 2176

enum cbor_type {
	CBOR_UNSIGNED,
	CBOR_NEGATIVE,
	CBOR_BYTES,
	CBOR_TEXT,
	CBOR_ARRAY,
	CBOR_MAP,
	CBOR_TAG,
	CBOR_SIMPLE,
	CBOR_END, /* no item is left */
};

/* It counts as overrun once it is full. */
typedef struct {
	size_t size;
	uint8_t bytes[BUFFER_BYTES];
} buffer;

/* The bytes from `at` up to `end`. */
typedef struct {
	const uint8_t *bytes;
	size_t at;
	size_t end;
	int *status;
} reader;

/* A kid or a connection identifier. Unused bytes are zero. */
typedef struct {
	uint8_t size;
	uint8_t bytes[EDHOC_ID_MAX];
} identifier;

/* Keeps the first error. A code of zero changes nothing. */
static inline void fail(int *status, int code)
{
	if (!*status)
		*status = code;
}

static inline void require(int *status, bool holds, int code)
{
	if (!holds)
		fail(status, code);
}

static inline size_t at_most(size_t size, size_t limit)
{
	return size < limit ? size : limit;
}

void put_byte(buffer *out, uint8_t byte);
void put_raw(buffer *out, const uint8_t *bytes, size_t size);
void put_rest(buffer *out, reader in);
void put_head(buffer *out, enum cbor_type type, uint32_t argument);
void put_int(buffer *out, int32_t value);
void put_bytes(buffer *out, const uint8_t *bytes, size_t size);
/* In the compact form of RFC 9528, section 3.3.2. */
void put_identifier(buffer *out, const identifier *id);

reader read_buffer(const buffer *from, int *status);
enum cbor_type next_type(const reader *in);
void take_raw(uint8_t *out, size_t size, reader *in);
/* Gives the argument of an item, which must be of this type. */
uint32_t take_head(reader *in, enum cbor_type type);
int64_t take_int(reader *in);
/* Gives the contents of a byte string. */
reader take_bytes(reader *in);
/* Takes a byte string of exactly this size. */
void take_sized(uint8_t *out, size_t size, reader *in);
identifier take_identifier(reader *in);
void skip_item(reader *in);
void expect_end(const reader *in);

/* The bytes that are left, which must be at most EDHOC_ID_MAX. */
identifier as_identifier(reader in);
bool same_identifier(const identifier *a, const identifier *b);
/* Its time does not depend on the bytes. */
bool same_bytes(const uint8_t *a, const uint8_t *b, size_t size);

#endif
