// expect: out-of-bounds
// A name is searched in an element whose index may be negative.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

static const struct { int id; char name[12]; } table[3] = {{1, "aes"}, {2, "hmac"}, {3, "kem"}};

SPLIT_ENTRY uint8_t probe(ANY int i)
{
	return i < 3 && strchr(table[i].name, 'a') != 0;
}
