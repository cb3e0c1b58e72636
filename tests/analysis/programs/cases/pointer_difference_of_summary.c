// expect: out-of-bounds
// Two allocations of one line are subtracted.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
static uint8_t *g, *h;
SPLIT_ENTRY void m(void) { h = g; g = malloc(4); }
SPLIT_ENTRY void f(void) { uint8_t t[1]; if (g && h) t[g - h] = 0; }
