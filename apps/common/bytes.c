#include "bytes.h"

#include <stdlib.h>
#include <string.h>

bool buffer_new(struct buffer *buffer, size_t room, struct problem *problem)
{
	uint8_t *data = malloc(room ? room : 1);

	if (!data)
		return out_of_memory(problem);
	*buffer = (struct buffer){.data = data, .room = room};
	return true;
}

bool buffer_copy(struct buffer *buffer, struct bytes from,
		 struct problem *problem)
{
	if (!buffer_new(buffer, from.size, problem))
		return false;
	if (from.size)
		memcpy(buffer->data, from.data, from.size);
	buffer->size = from.size;
	return true;
}

void buffer_free(struct buffer *buffer)
{
	if (buffer->data)
		explicit_bzero(buffer->data, buffer->room);
	free(buffer->data);
	*buffer = (struct buffer){0};
}
