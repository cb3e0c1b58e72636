#include "permutation.h"

void perk_identity(uint8_t p[PERK_N])
{
	for (size_t i = 0; i < PERK_N; i++)
		p[i] = (uint8_t)i;
}

void perk_permute_elements(uint16_t v[PERK_N], const uint8_t p[PERK_N])
{
	perk_list list;

	for (size_t i = 0; i < PERK_N; i++)
		list.at[i] = (uint32_t)p[i] << 16 | v[i];
	perk_sort(&list);
	for (size_t i = 0; i < PERK_N; i++)
		v[i] = (uint16_t)list.at[i];
}

void perk_permute_positions(uint8_t positions[PERK_N], const uint8_t p[PERK_N])
{
	uint16_t unused[PERK_N] = {0};

	perk_permute_both(unused, positions, p);
}

void perk_permute_both(uint16_t v[restrict PERK_N],
		       uint8_t positions[restrict PERK_N],
		       const uint8_t p[PERK_N])
{
	perk_list list;

	for (size_t i = 0; i < PERK_N; i++)
		list.at[i] = (uint32_t)p[i] << 24 |
			     (uint32_t)positions[i] << 16 | v[i];
	perk_sort(&list);
	for (size_t i = 0; i < PERK_N; i++) {
		v[i] = (uint16_t)list.at[i];
		positions[i] = (uint8_t)(list.at[i] >> 16);
	}
}
