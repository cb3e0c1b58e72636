// expect: out-of-bounds
// A maker fails, but has left a large index in an allocation that a global keeps.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t *p; } box;
static uint8_t *last;
SPLIT_ENTRY int make(SPLIT_NEW box *k, ANY uint8_t a) {
	uint8_t *p = calloc(1, 1);
	if (!p) return 1;
	*p = a;
	last = k->p = p;
	return a > 3;
}
SPLIT_ENTRY void use(void) {
	uint8_t t[4];
	if (last) t[*last] = 1;
}
