// expect: out-of-bounds
// A link may point just past the pool.
#include <split.h>
#include <stdint.h>
#include <string.h>

struct node {
	struct node *next;
	uint8_t id;
};
static struct node pool[8], *used;
static uint8_t count;
SPLIT_ENTRY int add(SPLIT_CHOSEN("any value") uint8_t id)
{
	if (count >= 8)
		return 1;
	struct node *n = &pool[count++];
	n->id = id;
	n->next = id ? used : n + 1;
	used = n;
	return 0;
}
SPLIT_ENTRY int find(SPLIT_CHOSEN("any value") uint8_t id)
{
	for (struct node *n = used; n; n = n->next)
		if (n->id == id)
			return 0;
	return 1;
}
