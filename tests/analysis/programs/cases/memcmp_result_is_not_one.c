// expect: out-of-bounds
// The result of memcmp is an index, although C gives only its sign.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY void f(void) { uint8_t t[3]; char x[2] = "a", y[2] = "z"; t[memcmp(y, x, 1)] = 0; }
