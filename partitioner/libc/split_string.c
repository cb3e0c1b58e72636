/* What <string.h> builds on the functions that the analysis models itself. */
#include "split_libc.h"

static bool is_among(const char *set, size_t size, char c)
{
	for (size_t i = 0; i < size; i++)
		if (set[i] == c)
			return true;
	return false;
}

/* How many characters at the start are in the set, or are not. */
static size_t span(const char *text, const char *set, bool inside)
{
	size_t length = strlen(text), size = strlen(set), i = 0;

	while (i < length && is_among(set, size, text[i]) == inside)
		i++;
	/* The analysis then needs no invariant of the loop. */
	return least(i, length);
}

static void copy_terminated(char *to, const char *from, size_t length)
{
	strncpy(to, from, length);
	to[length] = '\0';
}

static int compare_folded(const char *left, size_t left_length,
			  const char *right, size_t right_length)
{
	for (size_t i = 0; i < left_length && i < right_length; i++) {
		int difference = lowered((unsigned char)left[i]) -
				 lowered((unsigned char)right[i]);

		if (difference)
			return difference;
	}
	return (left_length > right_length) - (left_length < right_length);
}

static void *search(const char *bytes, size_t size, const void *wanted,
		    size_t length)
{
	for (size_t i = 0; length <= size && i <= size - length; i++)
		if (memcmp(bytes + i, wanted, length) == 0)
			return (void *)(bytes + i);
	return NULL;
}

void *LIBC(memmem)(const void *in, size_t size, const void *part, size_t length)
{
	return search(in, size, part, length);
}

void *LIBC(mempcpy)(void *to, const void *from, size_t size)
{
	return (char *)memcpy(to, from, size) + size;
}

void *LIBC(memrchr)(const void *bytes, int wanted, size_t size)
{
	while (size--)
		if (((const unsigned char *)bytes)[size] ==
		    (unsigned char)wanted)
			return (char *)bytes + size;
	return NULL;
}

char *LIBC(stpcpy)(char *to, const char *from)
{
	size_t length = strlen(from);

	copy_terminated(to, from, length);
	return to + length;
}

int LIBC(strcasecmp)(const char *left, const char *right)
{
	return compare_folded(left, strlen(left), right, strlen(right));
}

char *LIBC(strcat)(char *to, const char *from)
{
	/* NOLINTNEXTLINE(*.strcpy): the analysis proves its bounds. */
	strcpy(to + strlen(to), from);
	return to;
}

size_t LIBC(strcspn)(const char *text, const char *set)
{
	return span(text, set, false);
}

size_t LIBC(strlcat)(char *to, const char *from, size_t size)
{
	size_t used = strnlen(to, size), length = strlen(from);

	if (used < size)
		copy_terminated(to + used, from,
				least(length, size - used - 1));
	return used + length;
}

size_t LIBC(strlcpy)(char *to, const char *from, size_t size)
{
	size_t length = strlen(from);

	if (size)
		copy_terminated(to, from, least(length, size - 1));
	return length;
}

int LIBC(strncasecmp)(const char *left, const char *right, size_t most)
{
	return compare_folded(left, strnlen(left, most), right,
			      strnlen(right, most));
}

char *LIBC(strncat)(char *to, const char *from, size_t most)
{
	copy_terminated(to + strlen(to), from, strnlen(from, most));
	return to;
}

char *LIBC(strpbrk)(const char *text, const char *set)
{
	size_t skipped = span(text, set, false);

	return skipped < strlen(text) ? (char *)text + skipped : NULL;
}

size_t LIBC(strspn)(const char *text, const char *set)
{
	return span(text, set, true);
}

char *LIBC(strstr)(const char *text, const char *part)
{
	return search(text, strlen(text), part, strlen(part));
}
