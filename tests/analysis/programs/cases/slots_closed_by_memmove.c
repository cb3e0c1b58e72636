// expect: clean
// The move is of whole slots, so no key reaches an `id`.
#include "../common.h"

static struct {
	uint8_t id, key[16];
} slots[4];
static uint8_t count;
SPLIT_ENTRY int add(SPLIT_CHOSEN("any value") uint8_t id)
{
	if (count >= 4)
		return 1;
	slots[count].id = id;
	entropy(slots[count++].key, 16);
	return 0;
}
SPLIT_ENTRY int drop(SPLIT_CHOSEN("any value") uint8_t i)
{
	if (i >= count)
		return 1;
	memmove(&slots[i], &slots[i + 1], (count - i - 1) * sizeof slots[0]);
	count--;
	return 0;
}
SPLIT_ENTRY uint8_t first(void)
{
	return slots[0].id;
}
