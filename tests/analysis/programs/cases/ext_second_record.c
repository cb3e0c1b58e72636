// expect: secret-leak
// The second of two records in a larger buffer has its pointer copied out.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY void get(OUT)
{
	uint64_t words[5];

	describe(words);
	const device *d = (const device *)words;

	memcpy(out, &d[1], sizeof *d);
}
