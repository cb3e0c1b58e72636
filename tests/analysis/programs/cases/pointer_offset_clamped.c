// expect: out-of-bounds
// A pointer goes far away, and comes back by less.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY void f(void) { uint8_t t[8] = {0}; uint8_t *p = t + 0x100000000; p[-0x7fffffffL] = 1; }
