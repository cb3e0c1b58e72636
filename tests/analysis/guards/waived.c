/* A waiver covers one statement, and hides nothing after it. */
#include "common.h"

#define OK SPLIT_BOUNDS_OK("a test")

SPLIT_ENTRY void one(OUT, GRID, ANY uint8_t i) { OK out[0] = g->cells[i]; }
SPLIT_ENTRY void not_the_next(OUT, GRID, ANY uint8_t i) { OK out[0] = g->cells[i]; out[1] = g->cells[i]; } // out-of-bounds
SPLIT_ENTRY void declaration(OUT, GRID, ANY uint8_t i) { OK uint8_t x = g->cells[i]; out[0] = x; }
SPLIT_ENTRY int returned(GRID, ANY uint8_t i) { OK return g->cells[i]; }
SPLIT_ENTRY void with_no_guard(OUT, GRID) { OK out[0] = g->cells[level()]; }

SPLIT_ENTRY void only_the_head(OUT, GRID, ANY uint8_t i)
{
	OK if (g->cells[i])
		out[i] = 1; // out-of-bounds
}

static uint8_t at(const grid *g, uint8_t index) { return g->cells[index]; } // out-of-bounds

SPLIT_ENTRY void not_a_callee(OUT, GRID, ANY uint8_t i) { OK out[i] = at(g, i); }
SPLIT_ENTRY void not_a_leak(OUT, GRID, ANY uint8_t i) { OK out[0] = g->secret[i]; } // secret-leak

SPLIT_ENTRY void after_a_sure_overrun(OUT, GRID)
{
	for (size_t i = 0; i <= 32; i++)
		OK out[i] = g->cells[i];
	out[0] = g->secret[0]; // secret-leak
}

SPLIT_ENTRY void after_null(OUT, GRID)
{
	const char *none = NULL;

	OK out[1] = (uint8_t)(*none + strlen(none));
	out[0] = g->secret[0]; // secret-leak
}
