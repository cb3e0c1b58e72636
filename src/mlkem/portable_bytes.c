/* The portable back end's work on byte strings. */
#include "keccak.h"
#include "params.h"

#ifndef MLKEM_NEON

uint8_t bytes_differ(const uint8_t *a, const uint8_t *b, size_t size)
{
	uint32_t difference = 0;

	for (size_t i = 0; i < size; i++)
		difference |= (uint32_t)(a[i] ^ b[i]);
	return (uint8_t)value_barrier((0 - value_barrier(difference)) >> 8);
}

void keccak_xor(uint64_t lanes[25], size_t at, const uint8_t *in, size_t size)
{
	for (size_t i = 0; i < size; i++, at++)
		lanes[at >> 3] ^= (uint64_t)in[i] << 8 * (at & 7);
}

void keccak_read(uint8_t *out, const uint64_t lanes[25], size_t size)
{
	for (size_t i = 0; i < size; i++)
		out[i] = (uint8_t)(lanes[i >> 3] >> 8 * (i & 7));
}

#endif
