/*
 * The functions in this folder are analysed at each of their calls, and then
 * built into the halves in place of their C libraries' own.
 */
#ifndef SPLIT_LIBC_H
#define SPLIT_LIBC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Their callers have the prototypes, under the names that C gives them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wmissing-declarations"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-truncation"
#endif

#ifndef LIBC
#define LIBC(name) split_libc_##name
#endif

int memcmp(const void *left, const void *right, size_t size);
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);
char *strcpy(char *to, const char *from);
size_t strlen(const char *text);
/* Unlike memcpy, it is safe for whichever of several strings it is given. */
char *strncpy(char *to, const char *from, size_t size);
size_t strnlen(const char *text, size_t most);

static inline size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

static inline int lowered(int c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool is_space(int c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

#endif
