/* What a compiler may call in any C program. Weak, so a program's own win. */
#include "string.h"

#include <stdint.h>

#define WEAK __attribute__((weak))

typedef uintptr_t __attribute__((may_alias)) word;

WEAK void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
	unsigned char *out = to;
	const unsigned char *in = from;
	size_t i = 0;

	if (((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0)
		for (; size - i >= sizeof(word); i += sizeof(word))
			*(word *)(out + i) = *(const word *)(in + i);
	for (; i < size; i++)
		out[i] = in[i];
	return to;
}

WEAK void *memmove(void *to, const void *from, size_t size)
{
	unsigned char *out = to;
	const unsigned char *in = from;

	if (out < in)
		for (size_t i = 0; i < size; i++)
			out[i] = in[i];
	else
		while (size--)
			out[size] = in[size];
	return to;
}

WEAK void *memset(void *to, int value, size_t size)
{
	unsigned char *out = to;
	word pattern = (word)-1 / 0xff * (unsigned char)value;
	size_t i = 0;

	if ((uintptr_t)to % sizeof(word) == 0)
		for (; size - i >= sizeof(word); i += sizeof(word))
			*(word *)(out + i) = pattern;
	for (; i < size; i++)
		out[i] = (unsigned char)value;
	return to;
}

/* It stops at the first difference, as every C library's does. */
WEAK int memcmp(const void *left, const void *right, size_t size)
{
	const unsigned char *a = left;
	const unsigned char *b = right;

	for (size_t i = 0; i < size; i++)
		if (a[i] != b[i])
			return a[i] - b[i];
	return 0;
}

WEAK int bcmp(const void *left, const void *right, size_t size)
{
	return memcmp(left, right, size);
}

WEAK size_t strlen(const char *text)
{
	size_t length = 0;

	while (text[length])
		length++;
	return length;
}

#ifdef __ARM_EABI__
#define EABI_FUNCTIONS(suffix)                                                 \
	WEAK void __aeabi_memcpy##suffix(void *to, void *from, size_t size)    \
	{                                                                      \
		memcpy(to, from, size);                                        \
	}                                                                      \
	WEAK void __aeabi_memmove##suffix(void *to, void *from, size_t size)   \
	{                                                                      \
		memmove(to, from, size);                                       \
	}                                                                      \
	WEAK void __aeabi_memset##suffix(void *to, size_t size, int value)     \
	{                                                                      \
		memset(to, value, size);                                       \
	}                                                                      \
	WEAK void __aeabi_memclr##suffix(void *to, size_t size)                \
	{                                                                      \
		memset(to, 0, size);                                           \
	}

EABI_FUNCTIONS()
EABI_FUNCTIONS(4)
EABI_FUNCTIONS(8)
#endif
