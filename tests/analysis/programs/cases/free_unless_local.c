// expect: clean
// A buffer is freed unless it is the local one.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY int work(ANY uint8_t n) {
	uint8_t small[8], *p = n > 8 ? malloc(n) : small;
	if (!p) return 1;
	p[7] = 1;
	if (p != small) free(p);
	return 0;
}
