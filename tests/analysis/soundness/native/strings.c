/* These are instrumented like the programs, so their timing is traced too. */
#include "harness.h"

void *traced_memmove(void *to, const void *from, size_t size)
{
	uint8_t copy[64];

	/* No object is this large, so a longer copy is stopped on the way. */
	for (size_t i = 0; i < size; i++)
		copy[i] = ((const uint8_t *)from)[i];
	for (size_t i = 0; i < size; i++)
		((uint8_t *)to)[i] = copy[i];
	return to;
}

void *traced_memset(void *to, int byte, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((uint8_t *)to)[i] = byte;
	return to;
}

int traced_memcmp(const void *one, const void *two, size_t size)
{
	const uint8_t *left = one, *right = two;

	for (size_t i = 0; i < size; i++)
		if (left[i] != right[i])
			return left[i] - right[i];
	return 0;
}

void *traced_memchr(const void *bytes, int byte, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (((const uint8_t *)bytes)[i] == byte)
			return (uint8_t *)bytes + i;
	return NULL;
}

size_t traced_strnlen(const char *text, size_t most)
{
	size_t size = 0;

	while (size < most && text[size])
		size++;
	return size;
}

int traced_strncmp(const char *one, const char *two, size_t most)
{
	for (size_t i = 0; i < most && (one[i] || two[i]); i++)
		if (one[i] != two[i])
			return one[i] - two[i];
	return 0;
}

char *traced_strcpy(char *to, const char *from)
{
	return traced_memmove(to, from, traced_strnlen(from, SIZE_MAX) + 1);
}
