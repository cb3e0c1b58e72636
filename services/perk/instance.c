#include "instance.h"

#include "field.h"
#include "sample.h"

/*
 * The scheme wants the x_j linearly independent. That is not checked: they fail
 * with probability below 2^-769, and there are only 2^128 seeds.
 */
void perk_expand_instance(perk_instance *instance,
			  const uint8_t seed[PERK_SEED_BYTES])
{
	perk_stream stream;
	uint16_t v[PERK_N];

	perk_stream_start(&stream, seed);
	for (size_t row = 0; row < PERK_M; row++) {
		perk_sample_elements(v, PERK_N, &stream);
		memcpy(instance->a[row], v, sizeof(v));
	}
	perk_stream_skip_block(&stream);
	for (size_t j = 0; j < PERK_T; j++) {
		perk_sample_elements(v, PERK_N, &stream);
		memcpy(&instance->x[j * PERK_N], v, sizeof(v));
	}
}

void perk_expand_secret(uint8_t pi[PERK_N], const uint8_t seed[PERK_SEED_BYTES])
{
	perk_stream stream;

	perk_stream_start(&stream, seed);
	perk_sample_permutation(pi, &stream);
}

void perk_multiply(uint16_t image[PERK_M], const perk_instance *instance,
		   const uint16_t v[PERK_N])
{
	for (size_t row = 0; row < PERK_M; row++) {
		uint32_t sum = 0; /* below n q^2 < 2^27 */

		for (size_t i = 0; i < PERK_N; i++)
			sum += (uint32_t)instance->a[row][i] * v[i];
		image[row] = perk_reduce(sum);
	}
}

void perk_combine(uint16_t *sum, const uint16_t kappa[PERK_T],
		  const uint16_t *vectors, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		uint32_t total = 0;

		for (size_t j = 0; j < PERK_T; j++)
			total += (uint32_t)kappa[j] * vectors[j * length + i];
		sum[i] = perk_reduce(total);
	}
}
