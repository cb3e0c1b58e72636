/* The functions of <stdio.h> that print. Both streams go to the TEE's log. */
#include "split_format.h"

#ifdef __PARTITIONER__
/* A line has been checked as it was made, so it need not be kept. */
#define LINE_SIZE 1
#define trace_ext_puts(line) ((void)0)
static char stream;
void *const stdout = &stream, *const stderr = &stream;
#else
#define LINE_SIZE 256
void trace_ext_puts(const char *line);
#endif

typedef void FILE;

static int print(const char *text, va_list rest)
{
	char line[LINE_SIZE];
	int count = format(line, sizeof(line), true, text, rest);

	trace_ext_puts(line);
	return count;
}

static int print_each(const char *text, ...)
{
	va_list rest;

	va_start(rest, text);
	int count = print(text, rest);

	va_end(rest);
	return count;
}

int LIBC(fflush)(FILE *file)
{
	(void)file;
	return 0;
}

int LIBC(fprintf)(FILE *file, const char *text, ...)
{
	va_list rest;

	(void)file;
	va_start(rest, text);
	int count = print(text, rest);

	va_end(rest);
	return count;
}

int LIBC(fputc)(int c, FILE *file)
{
	(void)file;
	print_each("%c", c);
	return (unsigned char)c;
}

int LIBC(fputs)(const char *text, FILE *file)
{
	(void)file;
	return print_each("%s", text);
}

int LIBC(printf)(const char *text, ...)
{
	va_list rest;

	va_start(rest, text);
	int count = print(text, rest);

	va_end(rest);
	return count;
}

int LIBC(putchar)(int c)
{
	print_each("%c", c);
	return (unsigned char)c;
}

int LIBC(puts)(const char *text)
{
	return print_each("%s\n", text);
}

int LIBC(vfprintf)(FILE *file, const char *text, va_list rest)
{
	(void)file;
	return print(text, rest);
}

int LIBC(vprintf)(const char *text, va_list rest)
{
	return print(text, rest);
}
