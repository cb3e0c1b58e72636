/* The numbers of <stdlib.h>. They do not set errno, which a TA lacks. */
#include "split_libc.h"

#define LONG_MOST __LONG_MAX__
#define WIDE_MOST __LONG_LONG_MAX__

struct number {
	unsigned long long magnitude;
	bool is_negative, is_too_large;
};

static unsigned int digit_of(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	return lowered(c) >= 'a' && lowered(c) <= 'z' ? lowered(c) - 'a' + 10
						      : 36;
}

static void parse(struct number *n, const char *text, char **end, int base)
{
	size_t length = strlen(text), i = 0, used = 0;

	*n = (struct number){0};
	while (i < length && is_space(text[i]))
		i++;
	if (i < length && (text[i] == '+' || text[i] == '-'))
		n->is_negative = text[i++] == '-';
	if ((base == 0 || base == 16) && i < length && length - i > 2 &&
	    text[i] == '0' && lowered(text[i + 1]) == 'x' &&
	    digit_of(text[i + 2]) < 16) {
		base = 16;
		i += 2;
	} else if (base == 0) {
		base = i < length && text[i] == '0' ? 8 : 10;
	}
	for (; i < length && base >= 2 && base <= 36; i++) {
		unsigned long long digit = digit_of(text[i]), radix = base;

		if (digit >= radix)
			break;
		n->is_too_large |= n->magnitude > (~0ULL - digit) / radix;
		n->magnitude = n->magnitude * radix + digit;
		used = i + 1;
	}
	if (end)
		*end = (char *)text + least(used, length);
}

static long long to_signed(const char *text, char **end, int base,
			   unsigned long long most)
{
	struct number n;

	parse(&n, text, end, base);
	if (n.is_too_large || n.magnitude > most)
		n.magnitude = most + n.is_negative;
	return (long long)(n.is_negative ? -n.magnitude : n.magnitude);
}

static unsigned long long to_unsigned(const char *text, char **end, int base,
				      unsigned long long most)
{
	struct number n;

	parse(&n, text, end, base);
	if (n.is_too_large || n.magnitude > most)
		return most;
	return n.is_negative ? -n.magnitude : n.magnitude;
}

int LIBC(abs)(int value)
{
	return value < 0 ? -value : value;
}

int LIBC(atoi)(const char *text)
{
	return (int)to_signed(text, NULL, 10, LONG_MOST);
}

long LIBC(atol)(const char *text)
{
	return (long)to_signed(text, NULL, 10, LONG_MOST);
}

long LIBC(labs)(long value)
{
	return value < 0 ? -value : value;
}

long LIBC(strtol)(const char *text, char **end, int base)
{
	return (long)to_signed(text, end, base, LONG_MOST);
}

long long LIBC(strtoll)(const char *text, char **end, int base)
{
	return to_signed(text, end, base, WIDE_MOST);
}

unsigned long LIBC(strtoul)(const char *text, char **end, int base)
{
	return (unsigned long)to_unsigned(text, end, base, ~0UL);
}

unsigned long long LIBC(strtoull)(const char *text, char **end, int base)
{
	return to_unsigned(text, end, base, ~0ULL);
}
