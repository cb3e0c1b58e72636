#include "sample.h"

#include <split.h>

#include "field.h"

/* Keeps the words from `filled` on that are elements. Returns the new count. */
static size_t keep_elements(uint16_t *words, size_t filled, size_t count)
{
	uint8_t skipped[PERK_N] = {0};

	for (size_t i = filled; i < count; i++) {
		words[i] &= PERK_ELEMENT_MASK;
		skipped[i] = (uint8_t)((PERK_Q - 1U - words[i]) >> 31);
	}
	SPLIT_DECLASSIFY(skipped, sizeof(skipped),
			 "which words are skipped says nothing of the field "
			 "elements that are kept");
	for (size_t i = filled; i < count; i++) {
		words[filled] = words[i];
		filled += 1U - skipped[i];
	}
	return filled;
}

void perk_sample_elements(uint16_t *elements, size_t count, perk_stream *stream)
{
	size_t filled = 0;

	while (filled < count) {
		perk_stream_read(elements + filled, count - filled, stream);
		filled = keep_elements(elements, filled, count);
	}
}

/* Returns 1 if two of the words are equal, and otherwise 0. */
static uint8_t try_permutation(uint8_t p[PERK_N], perk_stream *stream)
{
	uint16_t words[PERK_N];
	perk_list list;
	uint32_t equal = 0;

	perk_stream_read(words, PERK_N, stream);
	for (uint32_t i = 0; i < PERK_N; i++)
		list.at[i] = (uint32_t)words[i] << 8 | i;
	perk_sort(&list);
	for (size_t i = 0; i < PERK_N; i++)
		p[i] = (uint8_t)list.at[i];
	for (size_t i = 1; i < PERK_N; i++)
		equal |= (list.at[i - 1] ^ list.at[i]) - (1U << 8);
	return (uint8_t)(equal >> 31);
}

void perk_sample_permutation(uint8_t p[PERK_N], perk_stream *stream)
{
	uint8_t retry = 0;

	do {
		retry = try_permutation(p, stream);
		SPLIT_DECLASSIFY(&retry, sizeof(retry),
				 "the retry on equal words: they are all "
				 "dropped, and say nothing of the permutation "
				 "that is kept");
	} while (retry);
}
