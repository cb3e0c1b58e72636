/* Entries that show how wide each side's integers are. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
	long total;
	size_t steps;
} tally;
typedef struct {
	uint8_t key[16];
	tally so_far;
} account;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

SPLIT_ENTRY void start(SPLIT_NEW account *made, SPLIT_CHOSEN("any") long first)
{
	entropy(made->key, sizeof(made->key));
	made->so_far = (tally){first, 0};
}

SPLIT_ENTRY void add(SPLIT_HANDLE account *to, SPLIT_CHOSEN("any") long amount,
		     SPLIT_OUT long *total)
{
	to->so_far.total += amount;
	to->so_far.steps++;
	*total = to->so_far.total;
}

SPLIT_ENTRY void read_tally(SPLIT_HANDLE const account *of,
			    SPLIT_OUT tally *out)
{
	*out = of->so_far;
}

/* It needs no TA, but runs there unless the host has the same target. */
SPLIT_ENTRY void restart(SPLIT_OUT tally *out, SPLIT_IN const tally *in)
{
	*out = (tally){in->total, 0};
}

SPLIT_ENTRY SPLIT_HOST void measure(SPLIT_OUT size_t *bits,
				    SPLIT_IN SPLIT_LEN(size, 64)
					    const uint8_t *text,
				    size_t size)
{
	*bits = 8 * sizeof(size_t);
	for (size_t i = 0; i < size; i++)
		*bits += text[i] == ' ';
}
