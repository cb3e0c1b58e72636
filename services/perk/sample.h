/* Rejection sampling. Its time shows what was dropped, not what is kept. */
#ifndef PERK_SAMPLE_H
#define PERK_SAMPLE_H

#include "hash.h"

/* At most PERK_N uniform elements of the field. */
void perk_sample_elements(uint16_t *elements, size_t count,
			  perk_stream *stream);

/* A uniform permutation: p[k] is the position of the k-th smallest word. */
void perk_sample_permutation(uint8_t p[PERK_N], perk_stream *stream);

#endif
