// expect: secret-leak
// One entry has an external fill a handle, and another gives the bytes their
// type.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

typedef struct {
	uint64_t words[2];
} info;

SPLIT_ENTRY void find(SPLIT_NEW info *i)
{
	describe(i->words);
}

SPLIT_ENTRY uint64_t get(SPLIT_HANDLE const info *i)
{
	const device *d = (const device *)i->words;

	return (uintptr_t)d->registers;
}
