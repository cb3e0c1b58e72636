/* The functions of <stdio.h> that format into memory. */
#include "split_format.h"

#define UNLIMITED __INT_MAX__

int LIBC(snprintf)(char *out, size_t size, const char *text, ...)
{
	va_list rest;

	va_start(rest, text);
	int count = format(out, size, false, text, rest);

	va_end(rest);
	return count;
}

int LIBC(sprintf)(char *out, const char *text, ...)
{
	va_list rest;

	va_start(rest, text);
	int count = format(out, UNLIMITED, false, text, rest);

	va_end(rest);
	return count;
}

int LIBC(vsnprintf)(char *out, size_t size, const char *text, va_list rest)
{
	return format(out, size, false, text, rest);
}

int LIBC(vsprintf)(char *out, const char *text, va_list rest)
{
	return format(out, UNLIMITED, false, text, rest);
}
