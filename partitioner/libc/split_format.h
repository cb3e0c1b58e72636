/* The formats of printf, but for floating point, wide characters and %n. */
#ifndef SPLIT_FORMAT_H
#define SPLIT_FORMAT_H

#include "split_libc.h"

#include <stdarg.h>

/* The engine has models of these. */
#ifdef __PARTITIONER__
void __split_refuse_format(void);
uint64_t __split_observe(uint64_t value);
#else
#define __split_refuse_format() __builtin_trap()
#define __split_observe(value) (value)
#endif

enum {
	MOST_DIGITS = 22
};

struct sink {
	char *out;
	size_t room, count; /* neither has the terminator */
	bool is_log;
};

struct conversion {
	bool is_left, is_padded, is_alternate;
	char sign;
	size_t width;
	int precision; /* negative if there is none */
	int longs;     /* negative for each `h` */
};

static void put(struct sink *s, const char *text, size_t size)
{
	if (size && s->count < s->room)
		strncpy(s->out + s->count, text,
			least(size, s->room - s->count));
	s->count += size;
}

/* Adds as many of `c` as bring `used` up to `wanted`. */
static void pad(struct sink *s, char c, size_t wanted, size_t used)
{
	if (wanted <= used)
		return;
	if (s->count < s->room)
		memset(s->out + s->count, c,
		       least(wanted - used, s->room - s->count));
	s->count += wanted - used;
}

/* The length of a string has the labels of all its bytes. */
static uint64_t shown(const struct sink *s, uint64_t value)
{
	return s->is_log ? __split_observe(value) : value;
}

static void put_text(struct sink *s, const struct conversion *c,
		     const char *text, size_t size)
{
	pad(s, ' ', c->is_left ? 0 : c->width, size);
	put(s, text, size);
	pad(s, ' ', c->is_left ? c->width : 0, size);
}

static void put_number(struct sink *s, const struct conversion *c,
		       uint64_t value, char letter, const char *prefix)
{
	const char *alphabet =
		letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
	unsigned int base = lowered(letter) == 'x' ? 16
			    : letter == 'o'	   ? 8
						   : 10;
	size_t before = strlen(prefix), size = 0;
	size_t body = c->precision < 0 ? 1 : (size_t)c->precision;
	char digits[MOST_DIGITS] = {0};

	for (; size < MOST_DIGITS && value; size++, value /= base)
		digits[MOST_DIGITS - 1 - size] = alphabet[value % base];
	if (body <= size)
		body = size + (letter == 'o' && c->is_alternate);
	if (c->is_padded && !c->is_left && c->precision < 0 &&
	    c->width > before + body)
		body = c->width - before;
	pad(s, ' ', c->is_left ? 0 : c->width, before + body);
	put(s, prefix, before);
	pad(s, '0', body, size);
	put(s, digits + MOST_DIGITS - size, size);
	pad(s, ' ', c->is_left ? c->width : 0, before + body);
}

static uint64_t next_unsigned(int longs, va_list *rest)
{
	if (longs > 1)
		return va_arg(*rest, unsigned long long);
	if (longs == 1)
		return va_arg(*rest, unsigned long);
	unsigned int value = va_arg(*rest, unsigned int);

	return longs == 0    ? value
	       : longs == -1 ? (uint16_t)value
			     : (uint8_t)value;
}

static int64_t next_signed(int longs, va_list *rest)
{
	if (longs > 1)
		return va_arg(*rest, long long);
	if (longs == 1)
		return va_arg(*rest, long);
	int value = va_arg(*rest, int);

	return longs == 0    ? value
	       : longs == -1 ? (int16_t)value
			     : (int8_t)value;
}

static int next_count(const struct sink *s, const char **at, va_list *rest)
{
	int count = 0;

	if (**at == '*') {
		++*at;
		return (int)shown(s, va_arg(*rest, unsigned int));
	}
	for (; **at >= '0' && **at <= '9'; ++*at)
		count = 10 * count + (**at - '0');
	return count;
}

/* Reads what stands between `%` and its letter. */
static const char *read_conversion(const struct sink *s, struct conversion *c,
				   const char *at, va_list *rest)
{
	*c = (struct conversion){.precision = -1};
	for (;; at++)
		if (*at == '-')
			c->is_left = true;
		else if (*at == '0')
			c->is_padded = true;
		else if (*at == '#')
			c->is_alternate = true;
		else if (*at == '+' || *at == ' ')
			c->sign = c->sign == '+' ? '+' : *at;
		else
			break;
	int width = next_count(s, &at, rest);

	c->is_left |= width < 0;
	c->width = width < 0 ? -(unsigned int)width : (unsigned int)width;
	if (*at == '.') {
		at++;
		c->precision = next_count(s, &at, rest);
	}
	for (;; at++)
		if (*at == 'l' || *at == 'z' || *at == 't')
			c->longs++;
		else if (*at == 'j')
			c->longs = 2;
		else if (*at == 'h')
			c->longs--;
		else
			return at;
}

static void convert(struct sink *s, const struct conversion *c, char letter,
		    va_list *rest)
{
	if (letter == 'd' || letter == 'i') {
		uint64_t value = shown(s, next_signed(c->longs, rest));
		const char sign[] = {c->sign, '\0'};

		if ((int64_t)value < 0)
			put_number(s, c, -value, 'u', "-");
		else
			put_number(s, c, value, 'u', sign);
	} else if (letter == 'u' || letter == 'o' || lowered(letter) == 'x') {
		uint64_t value = shown(s, next_unsigned(c->longs, rest));
		const char prefix[] = {'0', letter, '\0'};
		bool has_prefix = c->is_alternate && lowered(letter) == 'x';

		put_number(s, c, value, letter,
			   has_prefix && value ? prefix : "");
	} else if (letter == 'c' && !c->longs) {
		char character = (char)shown(s, va_arg(*rest, unsigned int));

		put_text(s, c, &character, 1);
	} else if (letter == 's' && !c->longs) {
		const char *text = va_arg(*rest, const char *);
		size_t size = c->precision < 0 ? strlen(text)
					       : strnlen(text, c->precision);

		put_text(s, c, text, shown(s, size));
	} else if (letter == '%') {
		put(s, "%", 1);
	} else {
		__split_refuse_format();
	}
}

/* `size` counts the terminator. */
static int format(char *out, size_t size, bool is_log, const char *at,
		  va_list given)
{
	struct sink s = {out, size ? size - 1 : 0, 0, is_log};
	va_list rest;

	shown(&s, strlen(at));
	va_copy(rest, given);
	while (*at) {
		struct conversion c;
		size_t plain = 0;

		while (at[plain] && at[plain] != '%')
			plain++;
		put(&s, at, plain);
		at += plain;
		if (*at) {
			at = read_conversion(&s, &c, at + 1, &rest);
			convert(&s, &c, *at++, &rest);
		}
	}
	va_end(rest);
	if (size)
		out[least(s.count, s.room)] = '\0';
	return (int)s.count;
}

#endif
