// expect: clean
// A signed divisor is tested, and then widened.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY void divide(SPLIT_OUT uint8_t out[1], ANY size_t a, ANY int b) { if (b != 0) *out = a / (size_t)b; }
