/*
 * The two hot spots, which portable.c provides, or with PERK_NEON neon_keccak.c
 * and neon_sort.c. Neither has a branch or an address that depends on its data.
 */
#ifndef PERK_BACKEND_H
#define PERK_BACKEND_H

#include "../../src/keccak/state.h"
#include "sets.h"

#ifdef PERK_NEON
#include <arm_neon.h>
#endif

/* Numbers below 2^31. The last place is room for the back end. */
#ifdef PERK_NEON
typedef union {
	uint32_t at[PERK_N + 1];
	uint32x4_t rows[(PERK_N + 1) / 4];
} perk_list;
#else
typedef struct {
	uint32_t at[PERK_N + 1];
} perk_list;
#endif

/* Puts the first PERK_N numbers in ascending order. */
void perk_sort(perk_list *list);

/* Keccak-f[1600] on two separate states. */
void perk_keccak_pair(uint64_t first[25], uint64_t second[25]);

#endif
