// expect: out-of-bounds
// The name of a table's element is copied, and nothing checks the index.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

static const struct { int id; char name[12]; } table[3] = {{1, "aes"}, {2, "hmac"}, {3, "kem"}};

SPLIT_ENTRY void probe(SPLIT_OUT char out[16], ANY uint32_t i)
{
	strncpy(out, table[i].name, 16);
}
