// expect: unsupported
// A wipe may stop within a pointer.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY void f(ANY size_t n) { uint8_t t[8], *p = t; if (n > 8) return; memset(&p, 0, n); if (p) *p = 1; }
