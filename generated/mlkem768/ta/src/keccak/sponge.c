#include "sponge.h"

#include "state.h"

const keccak_mode keccak_sha3_256 = {136, 0x06};
const keccak_mode keccak_sha3_512 = {72, 0x06};
const keccak_mode keccak_shake256 = {SHAKE256_RATE, 0x1f};

/* Adds to a block that has `used` bytes, and returns the new count. */
static size_t absorb(uint64_t lanes[25], size_t rate, size_t used,
		     const uint8_t *in, size_t size)
{
	while (size >= rate - used) {
		keccak_xor(lanes, used, in, rate - used);
		KECCAK_PERMUTE(lanes);
		in += rate - used;
		size -= rate - used;
		used = 0;
	}
	keccak_xor(lanes, used, in, size);
	return used + size;
}

static void pad(uint64_t lanes[25], const keccak_mode *mode, size_t used)
{
	lanes[used >> 3] ^= (uint64_t)mode->suffix << 8 * (used & 7);
	lanes[(mode->rate >> 3) - 1] ^= (uint64_t)1 << 63;
}

void keccak_absorb(uint64_t lanes[25], const keccak_mode *mode,
		   const uint8_t *a, size_t a_size, const uint8_t *b,
		   size_t b_size)
{
	UNROLLED_FULLY
	for (size_t i = 0; i < 25; i++)
		lanes[i] = 0;

	const size_t used = absorb(lanes, mode->rate, 0, a, a_size);

	pad(lanes, mode, absorb(lanes, mode->rate, used, b, b_size));
}

void keccak_start_indexed(uint64_t lanes[25], size_t rate, const uint8_t *seed,
			  size_t seed_size, size_t index, size_t index_size)
{
	UNROLLED_FULLY
	for (size_t i = 0; i < 25; i++)
		lanes[i] = 0;
	lanes[seed_size >> 3] = index | (uint64_t)0x1f << 8 * index_size;
	lanes[(rate >> 3) - 1] = (uint64_t)1 << 63;
	keccak_xor(lanes, 0, seed, seed_size);
}

void keccak_squeeze(uint8_t *out, size_t size, uint64_t lanes[25],
		    const keccak_mode *mode)
{
	for (size_t at = 0; at < size; at += mode->rate) {
		KECCAK_PERMUTE(lanes);
		keccak_read(out + at, lanes,
			    size - at < mode->rate ? size - at : mode->rate);
	}
}

void keccak_hash(uint8_t *out, size_t size, const keccak_mode *mode,
		 const uint8_t *a, size_t a_size, const uint8_t *b,
		 size_t b_size)
{
	uint64_t lanes[25];

	keccak_absorb(lanes, mode, a, a_size, b, b_size);
	keccak_squeeze(out, size, lanes, mode);
}
