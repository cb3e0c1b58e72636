/* Big numbers that own their limbs, for specs that say `owner
 * number.limbs[count];`. */
#include <stdlib.h>

typedef struct {
	uint32_t *limbs;
	int16_t sign;
	uint16_t count;
} number;

static void clear(number *x)
{
	x->sign = 1;
	x->count = 0;
	x->limbs = NULL;
}

static inline void drop(number *x)
{
	free(x->limbs);
	clear(x);
}

static int grow(number *x, size_t count)
{
	uint32_t *more;

	if (count > 1000)
		return 1;
	if (count <= x->count)
		return 0;
	more = calloc(count, sizeof(*more));
	if (!more)
		return 1;
	if (x->limbs)
		memcpy(more, x->limbs, x->count * sizeof(*more));
	free(x->limbs);
	x->count = (uint16_t)count;
	x->limbs = more;
	return 0;
}

/* It is costly enough to be coarsened and remembered. */
static inline int multiply(number *x, const number *a, const number *b)
{
	const size_t wide = a->count, high = b->count;

	if (grow(x, wide + high + 1) || wide > a->count || high > b->count)
		return 1;
	for (size_t i = 0; i < wide; i++) {
		uint64_t carry = 0;

		for (size_t j = 0; j < high; j++) {
			carry += x->limbs[i + j] +
				 (uint64_t)a->limbs[i] * b->limbs[j];
			x->limbs[i + j] = (uint32_t)carry;
			carry >>= 32;
		}
		for (size_t j = i + high; j < x->count; j++) {
			carry += x->limbs[j];
			x->limbs[j] = (uint32_t)carry;
			carry >>= 32;
		}
	}
	return 0;
}

/* Declares a number of at least four limbs, or leaves the entry. */
#define NUMBER(x, least)                                                       \
	number x;                                                              \
	clear(&x);                                                             \
	if (grow(&x, 4 + (least)))                                             \
	return
