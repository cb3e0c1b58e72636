// expect: dangling-pointer
// A pointer into a returned struct is used after its statement.
#include "../common.h"

struct name { uint8_t bytes[32]; };

static struct name name_of(const key *k)
{
	struct name n = {{0}};
	memcpy(n.bytes, k->label, 16);
	return n;
}

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k)
{
	const uint8_t *name = name_of(k).bytes;
	memcpy(out, name, 16);
}
