/*
 * The Jasmin kernels in C. The analysis reads them, as twin_*, in place of the
 * assembly. On a target that Jasmin lacks, such as AArch64, they are the
 * kernels. This file is copied on its own, so it includes no header of ours.
 */
#include <stddef.h>
#include <stdint.h>

#if defined(__PARTITIONER__)
#define KERNEL(name) twin_##name
#elif !(defined(__x86_64__) && defined(__ELF__)) &&                            \
	!defined(__ARM_ARCH_7EM__) &&                                          \
	!(defined(MLKEM_JASMIN_ARMV7) && defined(__ARMEL__) &&                 \
	  __ARM_ARCH_PROFILE == 'A')
#define KERNEL(name) jasmin_##name
#endif

#ifdef KERNEL

enum {
	TWIN_N = 256,
	TWIN_Q = 3329,
	TWIN_Q_RECIPROCAL = 40318
};

void KERNEL(compress)(int16_t f[256], uint32_t d)
{
	for (size_t i = 0; i < TWIN_N; i++) {
		uint32_t n = ((uint32_t)(f[i] + 10 * TWIN_Q) << d) + 1664;
		uint32_t guess = ((n >> 11) + 1) * TWIN_Q_RECIPROCAL >> 16;

		guess -= (n - guess * TWIN_Q) >> 31;
		f[i] = (int16_t)(guess & ((1U << d) - 1));
	}
}

void KERNEL(decompress)(int16_t f[256], uint32_t d)
{
	const uint32_t scale = (uint32_t)TWIN_Q << (11 - d);

	for (size_t i = 0; i < TWIN_N; i++)
		f[i] = (int16_t)(((uint16_t)f[i] * scale + 1024) >> 11);
}

void KERNEL(encode_message)(uint8_t m[32], const int16_t f[256])
{
	for (size_t i = 0; i < 32; i++) {
		uint32_t byte = 0;

		for (size_t j = 0; j < 8; j++)
			byte += (uint32_t)f[8 * i + j] << j;
		m[i] = (uint8_t)byte;
	}
}

void KERNEL(decode_message)(int16_t f[256], const uint8_t m[32])
{
	for (size_t i = 0; i < TWIN_N; i++)
		f[i] = (int16_t)(m[i >> 3] >> (i & 7) & 1);
}

static uint32_t twin_differ(const uint8_t *a, const uint8_t *b, size_t size)
{
	uint32_t difference = 0;

	for (size_t i = 0; i < size; i++)
		difference |= (uint32_t)(a[i] ^ b[i]);

	/* Hides the range, so that the mask is not made with a branch. */
	volatile uint32_t hidden = difference;

	return (0 - hidden) >> 24;
}

uint32_t KERNEL(512__differ)(const uint8_t a[768], const uint8_t b[768])
{
	return twin_differ(a, b, 768);
}

uint32_t KERNEL(768__differ)(const uint8_t a[1088], const uint8_t b[1088])
{
	return twin_differ(a, b, 1088);
}

uint32_t KERNEL(1024__differ)(const uint8_t a[1568], const uint8_t b[1568])
{
	return twin_differ(a, b, 1568);
}

void KERNEL(move_if)(uint8_t target[32], const uint8_t source[32],
		     uint32_t mask)
{
	for (size_t i = 0; i < 32; i++)
		target[i] ^= (uint8_t)(mask & (target[i] ^ source[i]));
}

#endif
