/* Keccak-f[1600] (FIPS 202, section 3). Lane (x, y) is lanes[x + 5y]. */
#include "state.h"

static const uint64_t iota[24] = {
	0x0000000000000001, 0x0000000000008082, 0x800000000000808a,
	0x8000000080008000, 0x000000000000808b, 0x0000000080000001,
	0x8000000080008081, 0x8000000000008009, 0x000000000000008a,
	0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
	0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
	0x8000000000008003, 0x8000000000008002, 0x8000000000000080,
	0x000000000000800a, 0x800000008000000a, 0x8000000080008081,
	0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

/* How far each lane is rotated, and where it goes. */
static const uint8_t rho[25] = {0,  1, 62, 28, 27, 36, 44, 6,  55,
				20, 3, 10, 43, 25, 39, 41, 45, 15,
				21, 8, 18, 2,  61, 56, 14};
static const uint8_t pi[25] = {0,  10, 20, 5, 15, 16, 1,  11, 21, 6, 7,	 17, 2,
			       12, 22, 23, 8, 18, 3,  13, 14, 24, 9, 19, 4};
static const uint8_t mod5[9] = {0, 1, 2, 3, 4, 0, 1, 2, 3};

static uint64_t rotate(uint64_t lane, unsigned bits)
{
	return lane << (bits & 63) | lane >> (-bits & 63);
}

void keccak_permute(uint64_t lanes[25])
{
	for (size_t round = 0; round < 24; round++) {
		uint64_t parity[5] = {0};
		uint64_t moved[25];

		for (size_t y = 0; y < 25; y += 5)
			for (size_t x = 0; x < 5; x++)
				parity[x] ^= lanes[y + x];
		for (size_t x = 0; x < 5; x++) {
			uint64_t theta = parity[mod5[x + 4]] ^
					 rotate(parity[mod5[x + 1]], 1);

			for (size_t i = x; i < 25; i += 5)
				moved[pi[i]] = rotate(lanes[i] ^ theta, rho[i]);
		}
		for (size_t y = 0; y < 25; y += 5)
			for (size_t x = 0; x < 5; x++)
				lanes[y + x] = moved[y + x] ^
					       (~moved[y + mod5[x + 1]] &
						moved[y + mod5[x + 2]]);
		lanes[0] ^= iota[round];
	}
}

#ifdef KECCAK_SHA3
void keccak_permute_pair(uint64_t lanes[50])
{
	keccak_permute(lanes);
	keccak_permute(&lanes[25]);
}
#endif
