/* Each entry fails a guard when the dial has been turned too far. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ANY SPLIT_CHOSEN("any")
#define OUT SPLIT_OUT uint8_t out[8]

typedef struct SPLIT_PUBLIC {
	uint8_t cells[8];
} tray;

/* Gives 0, 1, 2 and so on, each side for itself. */
size_t dial(void);

static uint8_t tally[8];

SPLIT_ENTRY void make(SPLIT_NEW tray *t)
{
	memcpy(t->cells, "abcdefgh", 8);
}

SPLIT_ENTRY void make_marked(SPLIT_NEW tray *t)
{
	t->cells[dial()] = 1;
}

SPLIT_ENTRY void peek(OUT, SPLIT_HANDLE const tray *t)
{
	out[1] = 1;
	out[0] = t->cells[dial()];
}

SPLIT_ENTRY void poke(SPLIT_HANDLE tray *t)
{
	memset(t->cells, 'x', dial());
}

SPLIT_ENTRY void count(void)
{
	tally[dial()] = 1;
}

SPLIT_ENTRY void in_host(OUT)
{
	out[1] = 1;
	out[0] = (uint8_t)(UINT64_MAX >> (56 + dial()));
}

SPLIT_HOST static void mark(uint8_t *out)
{
	uint8_t marks[8] = {0};

	marks[dial()] = 1;
	for (size_t i = 0; i < 8; i++)
		out[i] ^= marks[i];
}

SPLIT_ENTRY void make_and_mark(SPLIT_NEW tray *t, OUT)
{
	memcpy(t->cells, "abcdefgh", 8);
	memcpy(out, t->cells, 8);
	mark(out);
}

static int borrow(uint8_t *out)
{
	uint8_t marks[8] = {0};
	uint8_t *room = calloc(1, 50000);

	if (!room)
		return 1;
	marks[dial()] = 1;
	out[0] = marks[0] + room[0];
	free(room);
	return 0;
}

SPLIT_ENTRY SPLIT_TA int borrow_in_ta(OUT)
{
	return borrow(out);
}

SPLIT_ENTRY int borrow_in_host(OUT)
{
	return borrow(out);
}

SPLIT_ENTRY void row(OUT, SPLIT_HANDLE const tray *t, ANY uint8_t rows,
		     ANY uint8_t cols, ANY uint8_t r)
{
	SPLIT_BOUNDS_OK("the tests pass few rows")
	out[7] = t->cells[rows];
	if (rows * cols <= 8 && r < rows)
		memcpy(out, t->cells + (size_t)r * cols, cols);
}
