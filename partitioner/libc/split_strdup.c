/* The part of <string.h> that needs a heap. */
#include "split_libc.h"

void *malloc(size_t size);

static char *duplicate(const char *text, size_t length)
{
	char *copy = malloc(length + 1);

	if (copy) {
		strncpy(copy, text, length);
		copy[length] = '\0';
	}
	return copy;
}

char *LIBC(strdup)(const char *text)
{
	return duplicate(text, strlen(text));
}

char *LIBC(strndup)(const char *text, size_t most)
{
	return duplicate(text, strnlen(text, most));
}
