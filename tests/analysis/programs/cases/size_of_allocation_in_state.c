// expect: clean
// One global holds the size of the allocation in another.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
static uint8_t *data;
static size_t size;
SPLIT_ENTRY int resize(ANY uint8_t n) {
	uint8_t *fresh = malloc(n);
	if (!fresh) return 1;
	free(data); data = fresh; size = n;
	return 0;
}
SPLIT_ENTRY void shrink(void) { if (size) size--; }
SPLIT_ENTRY void poke(ANY size_t at) { if (data && at < size) data[at] = 1; }
