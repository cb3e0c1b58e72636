// expect: unsupported
// A copy may stop within a pointer.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY void f(ANY size_t n) { uint8_t t[1], u[8], *p = t, *q = u; if (n > 8) return; memcpy(&p, &q, n); *p = 1; }
