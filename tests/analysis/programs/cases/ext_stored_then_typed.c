// expect: secret-leak
// What an external wrote goes through storage, and is then read as a pointer.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

typedef struct {
	uint64_t words[2];
} info;

void describe(void *into);
void fetch(info *into);

SPLIT_ENTRY void find(SPLIT_NEW info *i)
{
	describe(i->words);
}

SPLIT_ENTRY uint64_t get(void)
{
	info i;

	fetch(&i);
	return (uintptr_t)((const device *)i.words)->registers;
}
