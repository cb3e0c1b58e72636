/* These are in bounds, but no guard can stand there. */
#include "common.h"

#define CELL(index) g->cells[index]

SPLIT_ENTRY void by_a_pointer(OUT, GRID, PLACE) { const uint8_t *p = g->cells; if (INSIDE) out[0] = p[r * cols + c]; } // out-of-bounds
SPLIT_ENTRY void in_a_macro(OUT, GRID, PLACE) { if (INSIDE) out[0] = CELL(r * cols + c); } // out-of-bounds
SPLIT_ENTRY void moved(OUT, PLACE) { out += 0; if (INSIDE) out[r * cols + c] = 1; } // out-of-bounds
SPLIT_ENTRY void offset_changes(OUT, GRID, PLACE) { if (INSIDE) memcpy(out, g->cells + r++ * cols, cols); } // out-of-bounds

static void declared(uint8_t bytes[32], uint32_t index) { bytes[index] = 1; } // out-of-bounds

SPLIT_ENTRY void by_a_declared_size(OUT, PLACE) { if (INSIDE) declared(out, r * cols + c); }

SPLIT_ENTRY void secret_amount(SPLIT_RELEASE("a tag") uint8_t out[1], GRID, SHAPE)
{
	if (rows && rows <= 32 && cols == 32 / rows)
		out[0] = (uint8_t)((g->secret[0] * g->secret[1]) >> (cols * (g->secret[2] % 256 * rows / 256))); // out-of-bounds
}

SPLIT_ENTRY SPLIT_TIMING_OK("a test") void under_a_secret(SPLIT_RELEASE("a tag") uint8_t out[32], GRID)
{
	size_t at = level();

	if (g->secret[0] * g->secret[1])
		out[at] = 1; // out-of-bounds: would depend on a secret
}

SPLIT_ENTRY void holds_memory(OUT, GRID, SPLIT_CHOSEN("any") uint32_t count)
{
	uint8_t *rooms[12];

	for (size_t i = 0; i < count; i++)
		rooms[i % 12] = malloc(4);
	out[0] = g->cells[level()]; // out-of-bounds: could not free
}

SPLIT_ENTRY void may_be_null(OUT, PLACE)
{
	static const grid fixed = { { 1 }, { 2 } };
	const grid *g = c ? &fixed : NULL;

	if (INSIDE)
		out[0] = g->cells[r]; // dangling-pointer
}
