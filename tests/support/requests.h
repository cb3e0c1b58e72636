/*
 * The test programs' side of requests.py. A request is a list of byte strings,
 * the first of which names it. A reply is a status and a list of byte strings.
 */
#ifndef REQUESTS_H
#define REQUESTS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIELDS_MAX 8
#define FIELD_BYTES_MAX 70000

static struct {
	uint32_t size;
	uint8_t bytes[FIELD_BYTES_MAX];
} field[FIELDS_MAX];

/* A field as two arguments. */
#define BYTES(i) field[i].bytes, field[i].size

static inline bool next_request(void)
{
	uint32_t count = 0;

	if (fread(&count, sizeof(count), 1, stdin) != 1)
		return false;
	for (uint32_t i = 0; i < count; i++)
		if (i >= FIELDS_MAX ||
		    fread(&field[i].size, 4, 1, stdin) != 1 ||
		    field[i].size > FIELD_BYTES_MAX ||
		    fread(field[i].bytes, 1, field[i].size, stdin) !=
			    field[i].size)
			abort();
	return true;
}

static inline bool asks(const char *name)
{
	return field[0].size == strlen(name) &&
	       !memcmp(field[0].bytes, name, field[0].size);
}

static inline uint32_t number(size_t i)
{
	uint32_t value = 0;

	memcpy(&value, field[i].bytes, sizeof(value));
	return value;
}

static inline void put(const void *bytes, size_t size)
{
	if (fwrite(bytes, 1, size, stdout) != size)
		abort();
}

static inline void reply(int32_t status, uint32_t count)
{
	put(&status, sizeof(status));
	put(&count, sizeof(count));
}

static inline void give(const void *bytes, size_t size)
{
	const uint32_t length = (uint32_t)size;

	put(&length, sizeof(length));
	put(bytes, size);
}

#endif
