/* Bytes that are borrowed, and bytes that are owned and may be secret. */
#ifndef BYTES_H
#define BYTES_H

#include <stddef.h>
#include <stdint.h>

#include "problem.h"

struct bytes {
	const uint8_t *data;
	size_t size;
};

/* A buffer of all zeros holds nothing, and may be freed. */
struct buffer {
	uint8_t *data;
	size_t size;
	size_t room;
};

/* Each fills a buffer that holds nothing. A new one has a size of zero. */
MUST_CHECK bool buffer_new(struct buffer *buffer, size_t room,
			   struct problem *problem);
MUST_CHECK bool buffer_copy(struct buffer *buffer, struct bytes from,
			    struct problem *problem);

/* Wipes all of its room, and leaves it holding nothing. */
void buffer_free(struct buffer *buffer);

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
	return (struct bytes){buffer->data, buffer->size};
}

#endif
