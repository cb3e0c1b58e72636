// expect: secret-leak
// The padding of a temporary is written on one path only, and is copied out.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

typedef struct { uint8_t tag; uint64_t a, b, c; } header;
static const header fallback = {1, 2, 3, 4};
static void put(uint8_t *out, header h) { memcpy(out, &h, 16); }

SPLIT_ENTRY void probe(OUT, KEY, ANY uint8_t tag)
{
	put(out, tag ? (header){tag, k->label[0], tag, tag} : fallback);
}
