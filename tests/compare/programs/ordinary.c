/* C that a compiler or a C library other than the analysed ones could refuse, or read otherwise. */
#define _DEFAULT_SOURCE
#include <byteswap.h>
#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common.h"

#if defined(__has_builtin) && __has_builtin(__builtin_rotateleft32)
#define ROTATE(x, n) __builtin_rotateleft32(x, n)
#else
#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))
#endif

#ifdef __clang__
typedef uint32_t lanes __attribute__((ext_vector_type(4)));
#define COMPILER 1
#else
typedef uint32_t lanes __attribute__((vector_size(16)));
#define COMPILER __GNUC__
#endif

/* The dev kit has these names too. */
int trace_level = 1;

uint8_t dhex_dump(uint8_t byte)
{
	return byte | 1;
}

static inline size_t known(size_t count, const uint8_t *bytes)
{
	return __builtin_constant_p(count) + 2 * __builtin_constant_p(3) +
	       4 * (__builtin_object_size(bytes, 0) == 16);
}

SPLIT_ENTRY SPLIT_TA int portable(SPLIT_OUT uint64_t out[8], ANY uint32_t number)
{
	uint_fast16_t fast = 0xffff;
	uint8_t scratch[16] = {1};
	lanes vector = {number, 1, 2, 3};

	if (number == 1)
		return -EINVAL;
	if (number == 2)
		exit(EXIT_FAILURE);
	vector += vector;
	fast += number;
	out[0] = ROTATE(number, 7) + vector[0];
	out[1] = htobe32(number) + bswap_16((uint16_t)number) + MIN(number, 9);
	out[2] = COMPILER;
	out[3] = (uint64_t)trace_level++ + dhex_dump(2);
	out[4] = fast + sizeof(fast) + UINT_FAST16_MAX;
	out[5] = known(5, scratch);
	explicit_bzero(scratch, sizeof(scratch));
	out[6] = scratch[0];
	return 0;
}
