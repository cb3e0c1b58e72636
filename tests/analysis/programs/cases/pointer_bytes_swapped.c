// expect: unsupported
// A byte swap covers a whole struct, with its pointer, which is then used.
#include "../common.h"

struct item { uint64_t id; const uint8_t *data; };

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k)
{
	struct item it = {1, k->label};
	uint8_t *bytes = (uint8_t *)&it;
	for (size_t i = 0; i < sizeof it; i += 2) {
		uint8_t low = bytes[i];
		bytes[i] = bytes[i + 1];
		bytes[i + 1] = low;
	}
	memcpy(out, it.data, 16);
}
