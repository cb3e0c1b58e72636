/*
 * The table of handles. A free slot is all zeros, and so is its object.
 * `partitioner prove` checks the ACSL comments, and defines their terms: TABLE
 * is that invariant, and ANY is an arbitrary slot.
 */
#include "split_runtime.h"

static struct slot {
	uint64_t handle;
	const void *owner;
	const struct split_client *client;
} slots[SPLIT_KINDS][SPLIT_MOST_SLOTS];

/* No slot at or after this one has ever been used. */
static size_t reach[SPLIT_KINDS];

static const struct pool {
	size_t start, slot_size, capacity, share, quota, tag;
} pools[SPLIT_KINDS] = {SPLIT_POOLS};

static char split_objects[SPLIT_POOL_BYTES] SPLIT_ALIGNED;

uint64_t split_generation;

uint64_t split_open(const void *owner, size_t kind)
{
	size_t index = reach[kind];
	size_t held = 0;
	size_t of_client = 0;
	size_t used = 0;

	/*@ loop invariant table: held <= i <= reach[kind] &&
	      index <= reach[kind] &&
	      (index < reach[kind] ==> slots[kind][index].owner == \null);
	    loop assigns i, index, held, of_client, used; */
	for (size_t i = 0; i < reach[kind]; i++) {
		if (!slots[kind][i].owner) {
			index = i;
			continue;
		}
		held += slots[kind][i].owner == owner;
		of_client += slots[kind][i].client == split_client;
		used++;
	}
	if (index >= pools[kind].capacity || held >= pools[kind].quota ||
	    !split_is_fair(of_client, used, pools[kind].share,
			   pools[kind].capacity))
		return 0;
	if (index == reach[kind])
		reach[kind]++;

	split_generation = split_generation % 0xffffffffff + 1;
	slots[kind][index].handle =
		(split_generation * 256 + kind) * 65536 + index;
	/* These steps spare the prover the arithmetic inside a larger goal. */
	/*@ assert table: 1 <= split_generation <= 0xffffffffff &&
	      index < 65536; */
	/*@ assert table: slots[kind][index].handle ==
	      (split_generation * 256 + kind) * 65536 + index; */
	/*@ assert table: slots[kind][index].handle / 65536 ==
	      split_generation * 256 + kind; */
	/*@ assert table: slots[kind][index].handle % 65536 == index; */
	/*@ assert table: KIND_OF(slots[kind][index].handle) == kind; */
	/*@ assert table: slots[kind][index].handle / 0x1000000 ==
	      split_generation; */
	slots[kind][index].owner = owner;
	slots[kind][index].client = split_client;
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

bool split_has_tag(uint64_t handle, uint64_t tag)
{
	size_t kind = handle / 65536 % 256;

	return !tag || (kind < SPLIT_KINDS && pools[kind].tag == tag);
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
	/*@ loop invariant table: TABLE && OTHERS_KEPT(owner);
	    loop invariant closes: any_kind < kind ==> ANY.owner != owner;
	    loop assigns kind, ALL_SLOTS, pool_dirty; */
	for (size_t kind = 0; kind < SPLIT_KINDS; kind++)
		/*@ loop invariant table: TABLE && OTHERS_KEPT(owner);
		    loop invariant closes:
		      any_kind < kind || any_kind == kind && any_slot < i ==>
		      ANY.owner != owner;
		    loop assigns i, ALL_SLOTS, pool_dirty; */
		for (size_t i = 0; i < reach[kind]; i++)
			split_close(owner, slots[kind][i].handle, true);
}
