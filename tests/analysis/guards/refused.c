/* A check that is missing or wrong is never replaced by a guard. */
#include "common.h"

SPLIT_ENTRY void unchecked(OUT, GRID, ANY size_t i) { out[0] = g->cells[i]; } // out-of-bounds
SPLIT_ENTRY void one_over(OUT, GRID, ANY size_t i) { if (i <= 32) out[0] = g->cells[i]; } // out-of-bounds
SPLIT_ENTRY void too_long(OUT, GRID, ANY size_t n) { if (n <= 33) memcpy(out, g->cells, n); } // out-of-bounds
SPLIT_ENTRY void constant(OUT, GRID, PLACE) { size_t i = 32; if (INSIDE) out[i] = 1; } // out-of-bounds
SPLIT_ENTRY void loop_over(OUT) { for (size_t i = 0; i <= 32; i++) out[i] = 0; } // out-of-bounds

SPLIT_ENTRY void factors_only(OUT, GRID, SHAPE) { if (rows <= 6 && cols <= 6) memcpy(out, g->cells, rows * cols); } // out-of-bounds
SPLIT_ENTRY void last_column(OUT, GRID, PLACE) { if (FITS && r < rows && c <= cols) out[0] = g->cells[r * cols + c]; } // out-of-bounds
SPLIT_ENTRY void last_row(OUT, GRID, PLACE) { if (FITS && r <= rows && c < cols) out[0] = g->cells[r * cols + c]; } // out-of-bounds
SPLIT_ENTRY void swapped(OUT, GRID, PLACE) { if (INSIDE) out[0] = g->cells[r * rows + c]; } // out-of-bounds
SPLIT_ENTRY void no_column(OUT, GRID, PLACE) { if (FITS && r < rows) out[0] = g->cells[r * cols + c]; } // out-of-bounds
SPLIT_ENTRY void product_wraps(OUT, GRID, PLACE) { if (rows * cols <= 32 && r < rows && c < cols) out[0] = g->cells[r * cols + c]; } // out-of-bounds
SPLIT_ENTRY void product_one_over(OUT, GRID, PLACE) { if (rows < 20 && cols < 20 && rows * cols <= 33 && r < rows && c < cols) out[0] = g->cells[r * cols + c]; } // out-of-bounds
SPLIT_ENTRY void row_over(OUT, GRID, PLACE) { if (INSIDE) memcpy(out, g->cells + r * cols + 1, cols); } // out-of-bounds
SPLIT_ENTRY void quotient_rounded_up(OUT, GRID, SHAPE) { if (rows && rows <= 32 && cols <= (31 + rows) / rows) memcpy(out, g->cells, rows * cols); } // out-of-bounds
SPLIT_ENTRY void xored(OUT, GRID, SHAPE) { if (rows <= 32 && cols < 32) out[0] = g->cells[rows ^ cols]; } // out-of-bounds
SPLIT_ENTRY void shifted(OUT, GRID, SHAPE) { if (rows <= 4 && cols <= 3) out[0] = g->cells[rows << cols]; } // out-of-bounds
SPLIT_ENTRY void modulo(OUT, GRID, SHAPE) { if (cols && cols <= 33) out[0] = g->cells[rows % cols]; } // out-of-bounds
SPLIT_ENTRY void shift_over(OUT, PLACE) { if (INSIDE) out[0] = (uint8_t)(1U << (r * cols + c + 1)); } // out-of-bounds
SPLIT_ENTRY void zero_product(OUT, SHAPE) { if (FITS && rows) out[0] = (uint8_t)(100 / (rows * cols)); } // out-of-bounds
SPLIT_ENTRY void input_byte(OUT, GRID, BYTES) { out[0] = g->cells[in[0]]; } // out-of-bounds
SPLIT_ENTRY void input_bytes(OUT, GRID, BYTES) { if (in[0] < 8 && in[1] < 8) out[0] = g->cells[in[0] * in[1]]; } // out-of-bounds
SPLIT_ENTRY void mixed_bytes(OUT, GRID, BYTES) { out[0] = g->cells[in[0] ^ in[1]]; } // out-of-bounds

SPLIT_ENTRY void one_shape_in_thousands(OUT, PLACE)
{
	static const uint8_t table[4096] = { 1 };

	if (rows < 100 && cols < 100 && rows * cols <= 4096 && r < rows && c <= cols)
		out[0] = table[r * cols + c]; // out-of-bounds
}

SPLIT_ENTRY void in_a_loop(OUT, SHAPE)
{
	for (uint32_t r = 0; FITS && r < rows; r++)
		for (uint32_t c = 0; c <= cols; c++)
			out[r * cols + c] = 1; // out-of-bounds
}

SPLIT_ENTRY void in_records(OUT, PLACE)
{
	struct { uint8_t tag, name[3]; } records[31] = { { 1, "ab" } };

	if (INSIDE)
		out[0] = records[r * cols + c].name[1]; // out-of-bounds
}

SPLIT_ENTRY void on_one_side(OUT, GRID, PLACE) { if (INSIDE || (rows == 77 && r < 2 && cols < 33 && !c)) out[0] = g->cells[r * cols + c]; } // out-of-bounds

static uint8_t at(const grid *g, uint32_t index) { return g->cells[index]; } // out-of-bounds

SPLIT_ENTRY void right_caller(OUT, GRID, PLACE) { if (INSIDE) out[0] = at(g, r * cols + c); }
SPLIT_ENTRY void wrong_caller(OUT, GRID, PLACE) { if (INSIDE) out[0] = at(g, r * cols + cols); }

typedef struct SPLIT_PUBLIC { uint32_t rows, cols, count; uint8_t cells[32]; } sheet;

SPLIT_ENTRY void sheet_make(SPLIT_NEW sheet *s, SHAPE) { if (rows <= 6 && cols <= 6) s->rows = rows, s->cols = cols; }
SPLIT_ENTRY void sheet_show(OUT, SPLIT_HANDLE const sheet *s) { memcpy(out, s->cells, s->rows * s->cols); } // out-of-bounds
SPLIT_ENTRY void sheet_add(SPLIT_HANDLE sheet *s) { s->cells[s->count++] = 1; } // out-of-bounds

static size_t calls, chosen;

SPLIT_ENTRY void count(OUT) { out[calls++] = 1; } // out-of-bounds
SPLIT_ENTRY void choose(ANY size_t i) { chosen = i; }
SPLIT_ENTRY void use_chosen(OUT) { out[chosen] = 1; } // out-of-bounds

SPLIT_ENTRY void measured(OUT, BYTES) { out[measure(in)] = 1; } // out-of-bounds
SPLIT_ENTRY void from_state(OUT) { out[recalled()] = 1; } // out-of-bounds
SPLIT_ENTRY void level_and_host(OUT, ANY size_t i) { if (i <= 32) out[i + level()] = 1; } // out-of-bounds
SPLIT_ENTRY void level_one_over(OUT) { size_t n = level(); if (n <= 32) out[n] = 1; } // out-of-bounds
SPLIT_ENTRY void level_masked(OUT) { out[level() & 63] = 1; } // out-of-bounds
SPLIT_ENTRY void level_decides(OUT) { out[level() ? 32 : 0] = 1; } // out-of-bounds
SPLIT_ENTRY void below_a_level(OUT, ANY size_t n) { if (n <= level()) for (size_t i = 0; i < n; i++) out[i] = 1; } // out-of-bounds

SPLIT_ENTRY void drawn(OUT)
{
	uint8_t byte;

	entropy(&byte, 1);
	SPLIT_DECLASSIFY(&byte, 1, "a nonce");
	out[byte] = 1; // out-of-bounds
}

SPLIT_ENTRY void table_of_the_host(OUT, BYTES)
{
	uint8_t table[4] = { 0 };

	table[in[0] & 3] = in[1];
	out[table[0]] = 1; // out-of-bounds
}
