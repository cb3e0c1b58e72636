// expect: clean
// One of two literals is copied.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY void name(SPLIT_OUT char out[8], ANY int b) { strcpy(out, b ? "on" : "offline"); }
