/* The table of handles. A free slot is all zeros, and so is its object. */
#include "split_runtime.h"

static struct slot {
	uint64_t handle;
	const void *owner;
} slots[SPLIT_KINDS][SPLIT_MOST_SLOTS];

/* No slot at or after this one has ever been used. */
static size_t reach[SPLIT_KINDS];

static const struct pool {
	size_t start, slot_size, capacity, quota;
} pools[SPLIT_KINDS] = {SPLIT_POOLS};

static char split_objects[SPLIT_POOL_BYTES] SPLIT_ALIGNED;

uint64_t split_generation;

uint64_t split_open(const void *owner, size_t kind)
{
	size_t index = reach[kind];
	size_t held = 0;

	for (size_t i = 0; i < reach[kind]; i++) {
		if (!slots[kind][i].owner)
			index = i;
		else if (slots[kind][i].owner == owner)
			held++;
	}
	if (index >= pools[kind].capacity || held >= pools[kind].quota)
		return 0;
	if (index == reach[kind])
		reach[kind]++;

	split_generation = split_generation % 0xffffffffff + 1;
	slots[kind][index].handle =
		(split_generation * 256 + kind) * 65536 + index;
	slots[kind][index].owner = owner;
	return slots[kind][index].handle;
}

char *split_find(const void *owner, size_t kind, uint64_t handle)
{
	size_t index = handle % 65536;

	if (kind >= SPLIT_KINDS || index >= pools[kind].capacity ||
	    slots[kind][index].handle != handle ||
	    slots[kind][index].owner != owner)
		return NULL;
	return split_objects + pools[kind].start +
	       index * pools[kind].slot_size;
}

bool split_close(const void *owner, uint64_t handle, bool destroy)
{
	size_t kind = handle / 65536 % 256;
	char *object = split_find(owner, kind, handle);

	if (!object)
		return false;
	if (destroy)
		SPLIT_DESTROY(kind, object);
	split_wipe(object, pools[kind].slot_size);
	slots[kind][handle % 65536].handle = 0;
	slots[kind][handle % 65536].owner = NULL;
	return true;
}

void split_close_all(const void *owner)
{
	for (size_t kind = 0; kind < SPLIT_KINDS; kind++)
		for (size_t i = 0; i < reach[kind]; i++)
			split_close(owner, slots[kind][i].handle, true);
}
