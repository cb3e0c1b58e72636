/* <ctype.h>, in the "C" locale. */
#include "split_libc.h"

static bool is_digit(int c)
{
	return c >= '0' && c <= '9';
}

static bool is_letter(int c)
{
	return lowered(c) >= 'a' && lowered(c) <= 'z';
}

int LIBC(isalnum)(int c)
{
	return is_letter(c) || is_digit(c);
}

int LIBC(isalpha)(int c)
{
	return is_letter(c);
}

int LIBC(isblank)(int c)
{
	return c == ' ' || c == '\t';
}

int LIBC(iscntrl)(int c)
{
	return (c >= 0 && c < ' ') || c == 127;
}

int LIBC(isdigit)(int c)
{
	return is_digit(c);
}

int LIBC(isgraph)(int c)
{
	return c > ' ' && c <= '~';
}

int LIBC(islower)(int c)
{
	return c >= 'a' && c <= 'z';
}

int LIBC(isprint)(int c)
{
	return c >= ' ' && c <= '~';
}

int LIBC(ispunct)(int c)
{
	return c > ' ' && c <= '~' && !is_letter(c) && !is_digit(c);
}

int LIBC(isspace)(int c)
{
	return is_space(c);
}

int LIBC(isupper)(int c)
{
	return c >= 'A' && c <= 'Z';
}

int LIBC(isxdigit)(int c)
{
	return is_digit(c) || (lowered(c) >= 'a' && lowered(c) <= 'f');
}

int LIBC(tolower)(int c)
{
	return lowered(c);
}

int LIBC(toupper)(int c)
{
	return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}
