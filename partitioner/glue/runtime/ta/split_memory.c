/* Copying and wiping. The dev kit's own take five instructions for a byte. */
#include "split_runtime.h"

/* Keeps the compiler from dropping a loop, or calling memset in its place. */
#define BARRIER() __asm__ volatile("" : : : "memory")

typedef struct __attribute__((may_alias, aligned(16))) {
	uint64_t __attribute__((vector_size(16))) halves[2];
} chunk;

void split_copy(volatile char *to, const volatile char *from, size_t size)
{
	chunk *chunks_to = (void *)to;
	const chunk *chunks_from = (const void *)from;
	size_t chunks = ((uintptr_t)to | (uintptr_t)from) % 16 ? 0 : size / 32;

#pragma GCC unroll 4
	for (size_t i = 0; i < chunks; i++) {
		chunks_to[i] = chunks_from[i];
		BARRIER();
	}
	for (size_t i = chunks * 32; i < size; i++)
		to[i] = from[i];
}

void split_wipe(char *bytes, size_t size)
{
	chunk *chunks_to = (void *)bytes;
	size_t chunks = (uintptr_t)bytes % 16 ? 0 : size / 32;
	/* A zero that the compiler can see is stored in twice the steps. */
	static volatile chunk zeros;
	const __typeof__(chunks_to->halves[0]) zero = zeros.halves[0];

#pragma GCC unroll 8
	for (size_t i = 0; i < chunks; i++) {
		chunks_to[i] = (chunk){{zero, zero}};
		BARRIER();
	}
	for (size_t i = chunks * 32; i < size; i++)
		((volatile char *)bytes)[i] = 0;
}

uint64_t split_get(const volatile char *from, size_t size)
{
	uint64_t value = 0;

	for (size_t i = size; i > 0; i--)
		value = value * 256 + (uint8_t)from[i - 1];
	return value;
}

void split_put(volatile char *to, size_t size, uint64_t value)
{
	for (size_t i = 0; i < size; i++, value /= 256)
		to[i] = (char)(value % 256);
}

/* Its frame lies over those of the calls that its caller made before. */
__attribute__((noinline)) void split_wipe_stack(void)
{
	char below[SPLIT_STACK] __attribute__((aligned(16)));

	split_wipe(below, sizeof(below));
#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(SPLIT_SIMULATOR)
	/* Callees have restored v8 to v15, and the caller keeps none of these.
	 */
	__asm__ volatile(".irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,"
			 "26,27,28,29,30,31\nmovi v\\n\\().16b, 0\n.endr");
#elif defined(__arm__) && defined(SPLIT_FOR_32_BITS)
#include "split_wipe_arm.h"
#endif
}
