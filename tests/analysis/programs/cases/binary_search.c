// expect: clean
// The middle of a binary search is below its end.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY int find(ANY SPLIT_LEN(n, 12) const uint8_t *in, size_t n, ANY uint8_t x) {
	size_t low = 0, high = n;
	while (low < high) { size_t mid = low + (high - low) / 2; if (in[mid] < x) low = mid + 1; else high = mid; }
	return (int)low;
}
