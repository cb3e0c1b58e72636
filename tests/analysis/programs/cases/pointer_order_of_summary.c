// expect: out-of-bounds
// A pointer into one allocation is compared with the end of another.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
static uint8_t *g, *h;
SPLIT_ENTRY void m(void) { h = g; g = malloc(4); }
SPLIT_ENTRY void f(void) { if (g && h) for (uint8_t *p = g; p < h + 4; p++) *p = 0; }
