/*
 * What a compiler may call in any C program, and the TEE's names for the same.
 * Weak, so a program's own win.
 */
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

WEAK void *memchr(const void *bytes, int wanted, size_t size)
{
	for (const unsigned char *at = bytes; size; size--, at++)
		if (*at == (unsigned char)wanted)
			return (void *)at;
	return NULL;
}

WEAK size_t strlen(const char *text)
{
	size_t length = 0;

	while (text[length])
		length++;
	return length;
}

WEAK void *TEE_MemMove(void *to, const void *from, size_t size)
{
	return memmove(to, from, size);
}

WEAK void TEE_MemFill(void *to, uint32_t value, size_t size)
{
	memset(to, (int)value, size);
}

/* It takes constant time, as OP-TEE's does. */
WEAK int32_t TEE_MemCompare(const void *left, const void *right, size_t size)
{
	const unsigned char *a = left;
	const unsigned char *b = right;
	uint32_t result = 0;

	while (size--) {
		uint32_t difference = (uint32_t)(a[size] - b[size]);
		uint32_t same = ((difference | -difference) >> 31) - 1;

		__asm__("" : "+r"(same));
		result = (result & same) | difference;
	}
	return (int32_t)result;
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
