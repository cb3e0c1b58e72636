/* A handle with a table beside a secret, and shorthands for the usual parameters. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
	uint8_t cells[32];
	uint8_t secret[16];
} grid;

#define ANY SPLIT_CHOSEN("any")
#define GRID SPLIT_HANDLE const grid *g
#define OUT SPLIT_OUT uint8_t out[32]
#define BYTES ANY const uint8_t in[32]
#define SHAPE ANY uint32_t rows, ANY uint32_t cols
#define PLACE SHAPE, ANY uint32_t r, ANY uint32_t c
#define FITS (rows <= 32 && cols <= 32 && rows * cols <= 32)
#define INSIDE (FITS && r < rows && c < cols)

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
/* externals.split has their contracts. */
size_t level(void);
int signed_level(void);
size_t recalled(void);
size_t measure(const uint8_t *in);

SPLIT_ENTRY void make(SPLIT_NEW grid *g, BYTES)
{
	memcpy(g->cells, in, 32);
	entropy(g->secret, 16);
}
