/* Keccak-f[1600] on two states, one in each half of 25 NEON registers. */
#include "backend.h"

#ifdef PERK_NEON
#include "neon.h"

static const uint64_t round_constants[24] = {
	0x0000000000000001, 0x0000000000008082, 0x800000000000808a,
	0x8000000080008000, 0x000000000000808b, 0x0000000080000001,
	0x8000000080008081, 0x8000000000008009, 0x000000000000008a,
	0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
	0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
	0x8000000000008003, 0x8000000000008002, 0x8000000000000080,
	0x000000000000800a, 0x800000008000000a, 0x8000000080008081,
	0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

/* A macro, since the instructions take the distance as an immediate. */
#define ROTATE(lane, bits)                                                     \
	vsliq_n_u64(vshrq_n_u64(lane, 64 - (bits)), lane, bits)

/* Theta's addition, rho and pi for one lane. Lane (x, y) is a[x + 5y]. */
#define MOVE(from, bits)                                                       \
	rotated = veorq_u64(a[from], theta[(from) % 5]);                       \
	moved[(from) / 5 + 5 * ((2 * ((from) % 5) + 3 * ((from) / 5)) % 5)] =  \
		ROTATE(rotated, bits)

INLINED void keccak_round(uint64x2_t a[25], uint64_t constant)
{
	uint64x2_t parity[5];
	uint64x2_t theta[5];
	uint64x2_t moved[25];
	uint64x2_t rotated;

	FULLY_UNROLLED
	for (size_t x = 0; x < 5; x++)
		parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
	FULLY_UNROLLED
	for (size_t x = 0; x < 5; x++)
		theta[x] = parity[(x + 4) % 5] ^ ROTATE(parity[(x + 1) % 5], 1);

	moved[0] = a[0] ^ theta[0];
	/* clang-format off */
	              MOVE( 1,  1); MOVE( 2, 62); MOVE( 3, 28); MOVE( 4, 27);
	MOVE( 5, 36); MOVE( 6, 44); MOVE( 7,  6); MOVE( 8, 55); MOVE( 9, 20);
	MOVE(10,  3); MOVE(11, 10); MOVE(12, 43); MOVE(13, 25); MOVE(14, 39);
	MOVE(15, 41); MOVE(16, 45); MOVE(17, 15); MOVE(18, 21); MOVE(19,  8);
	MOVE(20, 18); MOVE(21,  2); MOVE(22, 61); MOVE(23, 56); MOVE(24, 14);
	/* clang-format on */

	FULLY_UNROLLED
	for (size_t y = 0; y < 25; y += 5) {
		FULLY_UNROLLED
		for (size_t x = 0; x < 5; x++)
			a[y + x] = moved[y + x] ^ (~moved[y + (x + 1) % 5] &
						   moved[y + (x + 2) % 5]);
	}
	a[0] ^= vdupq_n_u64(constant);
}

void perk_keccak_pair(uint64_t first[25], uint64_t second[25])
{
	uint64x2_t a[25];

	FULLY_UNROLLED
	for (size_t i = 0; i < 25; i++)
		a[i] = vcombine_u64(vcreate_u64(first[i]),
				    vcreate_u64(second[i]));
	for (size_t round = 0; round < 24; round++)
		keccak_round(a, round_constants[round]);
	FULLY_UNROLLED
	for (size_t i = 0; i < 25; i++) {
		first[i] = vgetq_lane_u64(a[i], 0);
		second[i] = vgetq_lane_u64(a[i], 1);
	}
}

#endif
