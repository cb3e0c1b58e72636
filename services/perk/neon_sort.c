/*
 * A bitonic sorting network for 80 numbers, in 20 NEON registers.
 *
 * Each of the four lanes is a column of 20. The columns are sorted side by
 * side, then merged in pairs, and then the pairs are merged. A merge compares
 * one run with the other reversed. That leaves the smaller numbers in one half
 * and the larger in the other, each half rising and then falling or the
 * reverse: bitonic.
 */
#include "backend.h"

#ifdef PERK_NEON
#include "neon.h"

#define ROWS 20

_Static_assert(sizeof(perk_list) == ROWS * sizeof(uint32x4_t),
	       "a list fills the rows");

INLINED void order(uint32x4_t *low, uint32x4_t *high)
{
	const uint32x4_t least = vminq_u32(*low, *high);

	*high = vmaxq_u32(*low, *high);
	*low = least;
}

INLINED void sort_five(uint32x4_t v[5])
{
	order(&v[0], &v[1]);
	order(&v[3], &v[4]);
	order(&v[2], &v[4]);
	order(&v[2], &v[3]);
	order(&v[1], &v[4]);
	order(&v[0], &v[3]);
	order(&v[0], &v[2]);
	order(&v[1], &v[3]);
	order(&v[1], &v[2]);
}

INLINED void sort_fives(uint32x4_t v[ROWS])
{
	FULLY_UNROLLED
	for (size_t start = 0; start < ROWS; start += 5)
		sort_five(&v[start]);
}

/* In each run of `length` rows, merges two sorted halves into bitonic ones. */
INLINED void fold(uint32x4_t v[ROWS], size_t length)
{
	FULLY_UNROLLED
	for (size_t start = 0; start < ROWS; start += length) {
		FULLY_UNROLLED
		for (size_t i = 0; i < length / 2; i++)
			order(&v[start + i], &v[start + length - 1 - i]);
	}
}

/* Splits each bitonic run of `length` rows into a lower and a higher one. */
INLINED void halve(uint32x4_t v[ROWS], size_t length)
{
	FULLY_UNROLLED
	for (size_t start = 0; start < ROWS; start += length) {
		FULLY_UNROLLED
		for (size_t i = 0; i < length / 2; i++)
			order(&v[start + i], &v[start + length / 2 + i]);
	}
}

INLINED void sort_columns(uint32x4_t v[ROWS])
{
	sort_fives(v);
	fold(v, 10);
	sort_fives(v);
	fold(v, 20);
	halve(v, 10);
	sort_fives(v);
}

INLINED void sort_bitonic_columns(uint32x4_t v[ROWS])
{
	halve(v, 20);
	halve(v, 10);
	sort_fives(v);
}

/* Folds column 1 onto column 0, and column 3 onto column 2. */
INLINED void fold_columns(uint32x4_t v[ROWS])
{
	FULLY_UNROLLED
	for (size_t i = 0; i < ROWS / 2; i++) {
		uint32x4_t low = v[i];
		uint32x4_t high = vrev64q_u32(v[ROWS - 1 - i]);

		order(&low, &high);
		v[i] = vtrn1q_u32(low, high);
		v[ROWS - 1 - i] = vtrn2q_u32(low, high);
	}
}

/* Folds columns 2 and 3 onto columns 0 and 1, and halves both runs of 40. */
INLINED void fold_column_pairs(uint32x4_t v[ROWS])
{
	FULLY_UNROLLED
	for (size_t i = 0; i < ROWS / 2; i++) {
		const uint32x4_t swapped = vrev64q_u32(v[ROWS - 1 - i]);
		uint32x4_t low = v[i];
		uint32x4_t high = vextq_u32(swapped, swapped, 2);

		order(&low, &high);

		uint32x4_t front = vtrn1q_u32(low, high);
		uint32x4_t back = vtrn2q_u32(low, high);

		order(&front, &back);
		v[i] = vzip1q_u32(front, back);
		v[ROWS - 1 - i] = vzip2q_u32(front, back);
	}
}

/* Writes the columns one after the other, four rows at a time. */
INLINED void store_columns(uint32x4_t out[ROWS], const uint32x4_t v[ROWS])
{
	FULLY_UNROLLED
	for (size_t i = 0; i < ROWS / 4; i++) {
		const uint32x4_t *rows = &v[4 * i];
		const uint32x4_t left_even = vzip1q_u32(rows[0], rows[2]);
		const uint32x4_t left_odd = vzip1q_u32(rows[1], rows[3]);
		const uint32x4_t right_even = vzip2q_u32(rows[0], rows[2]);
		const uint32x4_t right_odd = vzip2q_u32(rows[1], rows[3]);

		out[i] = vzip1q_u32(left_even, left_odd);
		out[i + 5] = vzip2q_u32(left_even, left_odd);
		out[i + 10] = vzip1q_u32(right_even, right_odd);
		out[i + 15] = vzip2q_u32(right_even, right_odd);
	}
}

void perk_sort(perk_list *list)
{
	uint32x4_t v[ROWS];

	list->at[PERK_N] = UINT32_MAX;
	FULLY_UNROLLED
	for (size_t i = 0; i < ROWS; i++)
		v[i] = list->rows[i];
	sort_columns(v);
	fold_columns(v);
	sort_bitonic_columns(v);
	fold_column_pairs(v);
	sort_bitonic_columns(v);
	store_columns(list->rows, v);
}

#endif
