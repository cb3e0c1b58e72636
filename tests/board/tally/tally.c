/* A small service for the tests of `build`, `run` and `fuzz`. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef ROOM
#define ROOM 16
#endif

typedef struct SPLIT_PUBLIC {
	uint8_t counts[ROOM];
} sheet;

static uint32_t calls;

SPLIT_ENTRY void start(SPLIT_NEW sheet *s)
{
	*s = (sheet){0};
}

#if ROOM < 16
SPLIT_BOUNDS_OK("untrue, so that the fuzzer has an overrun to find")
#endif
SPLIT_ENTRY uint8_t mark(SPLIT_HANDLE sheet *s,
			 SPLIT_CHOSEN("any row") uint8_t row)
{
	uint8_t copy[ROOM];

	for (size_t i = 0; i < ROOM; i++)
		copy[i] = s->counts[i];
	s->counts[row % 16] = copy[row % 16] + 1;
	return s->counts[row % 16];
}

SPLIT_ENTRY uint32_t count_call(void)
{
	return ++calls;
}

#ifdef MORTAL
SPLIT_ENTRY SPLIT_TA void die(SPLIT_CHOSEN("a test") uint8_t really)
{
	if (really)
		abort();
}
#endif
