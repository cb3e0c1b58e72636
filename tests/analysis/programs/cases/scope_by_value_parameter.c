// expect: dangling-pointer
// A function gives a pointer into a struct that it was passed by value.
#include "../common.h"

static const uint8_t *label_of(key copy)
{
	const uint8_t *label = copy.label;
	return label;
}

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k)
{
	const uint8_t *label = label_of(*k);
	memcpy(out, label, 16);
}
