/* Each leak needs another way of making inputs or of varying secrets. */
#include "tags.h"

static const volatile uint8_t table[16] = {1, 2, 3, 4, 5, 6, 7, 8};
SPLIT_SECRET static const volatile uint8_t built_in[2] = {7, 9};

typedef struct {
	SPLIT_SECRET uint8_t bytes[4];
} pin;

SPLIT_ENTRY int if_valid(SHOWN uint8_t out[1], SPLIT_HANDLE const key *k,
			 ANY const uint8_t tag[16],
			 ANY SPLIT_LEN(size, 200) const uint8_t *text,
			 size_t size)
{
	uint8_t forged = is_forged(tag, k, text, size);

	SPLIT_DECLASSIFY(&forged, 1, "a test");
	if (forged)
		return 1;
	out[0] = table[k->bytes[0] & 15]; /* secret-index */
	return 0;
}

SPLIT_ENTRY int if_invalid(SHOWN uint8_t out[1], SPLIT_HANDLE const key *k,
			   ANY const uint8_t tag[16],
			   ANY SPLIT_LEN(size, 200) const uint8_t *text,
			   size_t size)
{
	uint8_t forged = is_forged(tag, k, text, size);

	SPLIT_DECLASSIFY(&forged, 1, "a test");
	if (!forged)
		return 0;
	out[0] = table[k->bytes[1] & 15]; /* secret-index */
	return 1;
}

SPLIT_ENTRY void set_pin(SPLIT_NEW pin *p, ANY const uint8_t digits[4])
{
	for (size_t i = 0; i < 4; i++)
		p->bytes[i] = digits[i];
}

SPLIT_ENTRY void from_field(SHOWN uint8_t out[1], SPLIT_HANDLE const pin *p)
{
	out[0] = table[p->bytes[0] & 15]; /* secret-index */
}

SPLIT_ENTRY void from_global(SHOWN uint8_t out[1])
{
	out[0] = table[built_in[1] & 15]; /* secret-index */
}

SPLIT_ENTRY void from_parameter(SHOWN uint32_t out[1],
				SPLIT_SECRET ANY const uint32_t in[1],
				ANY uint8_t by)
{
	out[0] = (in[0] / (by + 1U)) ^ 1; /* secret-division */
}

SPLIT_ENTRY void if_longest(SHOWN uint8_t out[1], SPLIT_HANDLE const key *k,
			    ANY SPLIT_LEN(2 * pairs + 1, 99)
				    const uint8_t *text,
			    size_t pairs)
{
	if (pairs == 49)
		out[0] =
			table[(k->bytes[2] + text[98]) & 15]; /* secret-index */
}

SPLIT_ENTRY void if_zero(SHOWN uint8_t out[1], SPLIT_HANDLE const key *k)
{
	if (!(k->bytes[3] | k->bytes[4] | k->bytes[5])) /* secret-branch */
		out[0] = table[0];
}
