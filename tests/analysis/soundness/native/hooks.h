/* What the macros and library calls of a program mean when it runs natively. */
#ifndef HOOKS_H
#define HOOKS_H

#include "harness.h"

#define SPLIT_DECLASSIFY(bytes, size, why) declassify(bytes, size)
#include <split.h>

#define PASTE(one, two) one##two
#define GAP_NAME(number) PASTE(gap, number)
#define MEMBER(declaration)                                                    \
	_Alignas(8) declaration;                                               \
	char GAP_NAME(__COUNTER__)[GAP]
#define FENCE(member) fence(&(member) + 1)
#define UNWRITTEN(object) fill_unwritten(&(object), sizeof(object))
#define PROBE(site, value) probe(site, (int64_t)(value))

/* The compiler's instrumentation sees neither a dividend nor a remainder. */
#define OPERAND(value) (trace_operand(value), (value))

#define BEGIN_UNTRACED                                                         \
	_Pragma("clang attribute push(UNTRACED, apply_to = function)")
#define END_UNTRACED _Pragma("clang attribute pop")
#define UNTRACED __attribute__((no_sanitize("coverage")))

/* Lines count from the start of the program, wherever it is in the batch. */
#define malloc(size) heap_allocate(1, size, __LINE__)
#define calloc(count, size) heap_allocate(count, size, __LINE__)
#define realloc(block, size) heap_reallocate(block, size, __LINE__)
#define free heap_free

#define memcpy traced_memmove
#define memmove traced_memmove
#define memset traced_memset
#define memcmp traced_memcmp
#define memchr traced_memchr
#define strlen(text) traced_strnlen(text, SIZE_MAX)
#define strnlen traced_strnlen
#define strncmp traced_strncmp
#define strcpy traced_strcpy

#endif
