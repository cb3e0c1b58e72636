/* Each is safe, or needs only a number that the host has no say in to be small. */
#include "common.h"

SPLIT_ENTRY void cell(OUT, GRID, PLACE) { if (INSIDE) out[0] = g->cells[r * cols + c]; } // guarded
SPLIT_ENTRY void by_columns(OUT, GRID, PLACE) { if (INSIDE) out[0] = g->cells[c * rows + r]; } // guarded
SPLIT_ENTRY void own_output(OUT, PLACE) { if (INSIDE) out[r * cols + c] = 1; } // guarded
SPLIT_ENTRY void row(OUT, GRID, PLACE) { if (INSIDE) memcpy(out, g->cells + r * cols, cols); } // guarded
SPLIT_ENTRY void cleared(OUT, PLACE) { if (INSIDE) memset(&out[r * cols], 1, cols); } // guarded
SPLIT_ENTRY void shifted(OUT, PLACE) { if (INSIDE) out[0] = (uint8_t)(0x5a5a5a5aU >> (r * cols + c)); } // guarded
SPLIT_ENTRY void divided(OUT, PLACE) { if (INSIDE) out[0] = (uint8_t)(100 / (32 - r * cols - c)); } // guarded
SPLIT_ENTRY void by_quotient(OUT, GRID, SHAPE) { if (rows && rows <= 32 && cols <= 32 / rows) memcpy(out, g->cells, rows * cols); } // guarded
SPLIT_ENTRY void xored(OUT, GRID, SHAPE) { if (rows >= 32 && rows < 64 && cols >= 32 && cols < 64) out[0] = g->cells[rows ^ cols]; } // guarded
SPLIT_ENTRY void signed_cell(OUT, GRID, ANY int8_t rows, ANY int8_t cols, ANY int8_t r, ANY int8_t c) { if (r >= 0 && c >= 0 && INSIDE) out[0] = g->cells[r * cols + c]; } // guarded

SPLIT_ENTRY void large(OUT, PLACE)
{
	static const uint8_t table[4096] = { 1 };

	if (rows <= 4096 && cols <= 4096 && rows * cols <= 4096 && r < rows && c < cols)
		out[0] = table[r * cols + c]; // guarded
}

SPLIT_ENTRY void transposed(OUT, GRID, SHAPE)
{
	for (uint32_t r = 0; FITS && r < rows; r++)
		for (uint32_t c = 0; c < cols; c++)
			out[c * rows + r] = g->cells[r * cols + c]; // guarded
}

SPLIT_ENTRY void in_records(OUT, PLACE)
{
	struct { uint8_t tag, name[3]; } records[32] = { { 1, "ab" } };

	if (INSIDE)
		out[0] = records[r * cols + c].name[1]; // guarded
}

static uint8_t at(const grid *g, uint32_t index) { return g->cells[index]; } // guarded

SPLIT_ENTRY void in_a_helper(OUT, GRID, PLACE) { if (INSIDE) out[0] = at(g, r * cols + c); }

SPLIT_ENTRY void at_a_level(OUT, GRID) { out[0] = g->cells[level()]; } // guarded
SPLIT_ENTRY void at_a_signed_level(OUT, GRID) { out[0] = g->cells[signed_level()]; } // guarded
SPLIT_ENTRY void up_to_a_level(OUT, GRID) { memcpy(out, g->cells, level()); } // guarded
SPLIT_ENTRY void for_each_level(OUT) { for (size_t i = 0, n = level(); i < n; i++) out[i] = 1; } // guarded
SPLIT_ENTRY void over_a_level(OUT) { out[0] = (uint8_t)(100 / signed_level()); } // guarded

SPLIT_ENTRY void counted(OUT)
{
	uint8_t drawn[16];
	size_t counts[4] = { 0 };

	entropy(drawn, 16);
	SPLIT_DECLASSIFY(drawn, 16, "a nonce");
	for (size_t i = 0, n = level(); i < n; i++)
		counts[drawn[i % 16] & 3] += counts[drawn[i % 16] & 3] < 31 || !n;
	out[counts[0]] = 1; // guarded
}

SPLIT_ENTRY void proved(OUT, GRID, SHAPE) { if (FITS) memcpy(out, g->cells, rows * cols); }
