// expect: secret-leak
// A maker fails, but has left entropy in an allocation that a global keeps.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t *p; } box;
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
static uint8_t *last;
SPLIT_ENTRY int make(SPLIT_NEW box *k, ANY uint8_t a) { uint8_t *p = calloc(1, 1); if (!p) return 1; last = k->p = p; entropy(p, 1); if (a) return 1; *p = 0; return 0; }
SPLIT_ENTRY void use(SPLIT_OUT uint8_t out[1]) { if (last) *out = *last; }
