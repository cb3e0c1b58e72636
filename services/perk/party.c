#include "party.h"

#include "field.h"
#include "permutation.h"
#include "sample.h"

static void expand_party(uint8_t p[PERK_N], uint16_t mask[PERK_N],
			 const perk_party *party)
{
	perk_stream for_permutation;
	perk_stream for_mask;

	perk_stream_start_pair(&for_permutation, &for_mask, party->salt,
			       party->seed);
	perk_sample_permutation(p, &for_permutation);
	perk_sample_elements(mask, PERK_N, &for_mask);
}

static void add_mask(uint16_t share[PERK_N], const uint16_t mask[PERK_N])
{
	for (size_t i = 0; i < PERK_N; i++)
		share[i] = perk_reduce_once((uint32_t)share[i] + mask[i]);
}

void perk_party_run(uint16_t share[PERK_N], const perk_party *party)
{
	uint8_t p[PERK_N];
	uint16_t mask[PERK_N];

	expand_party(p, mask, party);
	perk_permute_elements(share, p);
	add_mask(share, mask);
}

void perk_party_run_tracked(uint16_t share[PERK_N], uint8_t positions[PERK_N],
			    const perk_party *party)
{
	uint8_t p[PERK_N];
	uint16_t mask[PERK_N];

	expand_party(p, mask, party);
	perk_permute_both(share, positions, p);
	add_mask(share, mask);
}

void perk_party_run_first(uint16_t share[PERK_N], const uint8_t first[PERK_N],
			  const perk_party *party)
{
	uint16_t mask[PERK_N];

	perk_party_mask(mask, party);
	perk_permute_elements(share, first);
	add_mask(share, mask);
}

void perk_party_mask(uint16_t mask[PERK_N], const perk_party *party)
{
	perk_stream stream;

	perk_stream_start_mask(&stream, party->salt, party->seed);
	perk_sample_elements(mask, PERK_N, &stream);
}
