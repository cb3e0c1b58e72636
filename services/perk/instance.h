/* The public problem: to find the permutation pi with A pi(x_j) = y_j. */
#ifndef PERK_INSTANCE_H
#define PERK_INSTANCE_H

#include <stddef.h>
#include <stdint.h>

#include "sets.h"

typedef struct {
	uint16_t a[PERK_M][PERK_N];
	uint16_t x[PERK_T * PERK_N];
} perk_instance;

void perk_expand_instance(perk_instance *instance,
			  const uint8_t seed[PERK_SEED_BYTES]);

/* The solution, from the secret key's seed. */
void perk_expand_secret(uint8_t pi[PERK_N],
			const uint8_t seed[PERK_SEED_BYTES]);

/* A v */
void perk_multiply(uint16_t image[PERK_M], const perk_instance *instance,
		   const uint16_t v[PERK_N]);

/* The sum of kappa_j v_j, over PERK_T vectors that follow one another. */
void perk_combine(uint16_t *sum, const uint16_t kappa[PERK_T],
		  const uint16_t *vectors, size_t length);

#endif
