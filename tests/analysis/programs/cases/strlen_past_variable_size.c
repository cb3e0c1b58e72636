// expect: out-of-bounds
// The zero that ends a string may lie past the size of this call.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY int f(ANY size_t n, ANY size_t a) {
	if (n < 2 || n > 8) return 1;
	char *text = calloc(n, 1);
	if (!text) return 1;
	text[0] = text[1] = 'x';
	return (int)strlen(text + (a & 1));
}
