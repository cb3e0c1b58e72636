/* Planted leaks, and code that resembles them but is safe. */
#include <split.h>
#include <stdint.h>
#include <string.h>

#define ROUTINE(name) int name(volatile uint8_t *known, uint8_t *secret)

ROUTINE(branches)
{
	for (int i = 0; i < secret[0]; i++) /* leak */
		known[0] = 1;
	return known[1];
}

ROUTINE(indexes)
{
	return known[secret[0] & 15]; /* leak */
}

ROUTINE(stores)
{
	known[secret[0] & 15] = 1; /* leak */
	return 0;
}

ROUTINE(divides)
{
	return secret[0] / known[0]; /* leak */
}

ROUTINE(divides_by)
{
	return known[0] % (*(int *)secret | 1); /* leak */
}

ROUTINE(divides_high_half)
{
	uint64_t wide = (uint64_t)secret[0] << 48;
	uint64_t divisor = (uint64_t)known[0] << 33 | 1;

	return (int)(wide / divisor); /* leak */
}

ROUTINE(divides_floats)
{
	float *value = (float *)secret;

	value[0] = value[1] / (float)known[0]; /* leak */
	return 0;
}

ROUTINE(compares)
{
	return memcmp((void *)known, secret, known[0]); /* leak */
}

ROUTINE(copies_from)
{
	void *from = (void *)&known[secret[0] & 8];

	memcpy(&secret[32], from, known[0]); /* leak */
	return 0;
}

ROUTINE(divides_known)
{
	return known[0] / known[1] + secret[0];
}

ROUTINE(declassifies)
{
	uint8_t count = secret[0] & 15;

	SPLIT_DECLASSIFY(&count, 1, "a test");
	while (count--)
		known[count] = secret[count];
	return 0;
}

ROUTINE(declassifies_another_byte)
{
	SPLIT_DECLASSIFY(secret, 1, "a test");
	return known[secret[1] & 15]; /* leak */
}

ROUTINE(declassifies_on_another_path)
{
	if (known[0] == 0)
		SPLIT_DECLASSIFY(secret, 1, "a test");
	return known[secret[0] & 15]; /* leak */
}

static inline void waived(volatile uint8_t *known, uint8_t count)
{
	while (count--)
		known[count & 15] = 13;
}

ROUTINE(calls_waived)
{
	waived(known, secret[0]);
	return 0;
}

ROUTINE(leaks_after_waived)
{
	waived(known, secret[0]);
	return known[secret[1] & 15]; /* leak */
}

ROUTINE(never_returns)
{
	while (known[0])
		secret[0]++;
	return 0;
}

ROUTINE(faults)
{
	return secret[known[0] * 0x800000UL];
}
