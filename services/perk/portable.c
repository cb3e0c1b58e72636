/* The portable back end. */
#include "backend.h"

#ifndef PERK_NEON

#define WIDEST_STRIDE 64 /* the largest power of two below PERK_N */

static inline void order(uint32_t *low, uint32_t *high)
{
	const uint32_t rise = *high - *low;
	const uint32_t fall = rise & value_barrier(0 - (rise >> 31));

	*low += fall;
	*high -= fall;
}

/* Batcher's merge exchange (Knuth, volume 3, algorithm 5.2.2 M). */
void perk_sort(perk_list *list)
{
	for (size_t p = WIDEST_STRIDE; p > 0; p >>= 1) {
		size_t distance = p;
		size_t side = 0;

		for (size_t q = WIDEST_STRIDE; q >= p; q >>= 1) {
			/* Visits each i for which (i & p) == side. */
			for (size_t i = side; i < PERK_N - distance;
			     i += 1 + (((i + 1) ^ side) & p))
				order(&list->at[i], &list->at[i + distance]);
			distance = q - p;
			side = p;
		}
	}
}

void perk_keccak_pair(uint64_t first[25], uint64_t second[25])
{
	KECCAK_PERMUTE(first);
	KECCAK_PERMUTE(second);
}

#endif
