/* The rules for numbers and names that every program's arguments follow. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include <stdlib.h>

#include "bytes.h"

/* To the system, the next number means no group. */
#define GROUP_MAX (UINT32_MAX - 1)

/* It takes decimal digits alone, though strtoull() allows spaces and a sign. */
MUST_CHECK static inline bool read_number(uint32_t *number, const char *text,
					  uint32_t most)
{
	char *end = NULL;
	const unsigned long long found = strtoull(text, &end, 10);

	if (text[0] < '0' || text[0] > '9' || *end || found > most)
		return false;
	*number = (uint32_t)found;
	return true;
}

static inline bool is_control(uint8_t byte)
{
	return byte < ' ' || byte == 0x7f;
}

static inline bool has_control(struct bytes name)
{
	for (size_t i = 0; i < name.size; i++)
		if (is_control(name.data[i]))
			return true;
	return false;
}

#endif
