// expect: secret-leak
// A pointer member of bytes that are cast in place is copied out.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY void get(OUT)
{
	uint64_t words[2];

	describe(words);
	memcpy(out, &((const device *)words)->registers, sizeof(void *));
}
