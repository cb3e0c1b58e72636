// expect: clean
// A member leads back to its element, in an array too large to take apart.
#include <split.h>
#include <stddef.h>
#include <stdint.h>

struct link {
	int next;
};
static struct item {
	uint32_t id;
	struct link link;
	uint32_t uses;
} table[2000];

static uint32_t uses_of(struct link *link)
{
	struct item *item = (void *)((char *)link - offsetof(struct item, link));
	return item->uses;
}

SPLIT_ENTRY uint32_t uses(uint16_t i)
{
	return i < 2000 ? uses_of(&table[i].link) : 0;
}
