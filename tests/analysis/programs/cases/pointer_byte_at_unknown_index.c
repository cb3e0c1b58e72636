// expect: unsupported
// One byte of a pointer is zeroed.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY void f(ANY size_t a) { uint8_t t[8], *p[2] = {t, t}; ((uint8_t *)p)[a & 15] = 0; if (p[0]) *p[0] = 1; }
