/*
 * A heap that zeroes new memory, as the TA's does. It gives each world the same
 * addresses, and ASan guards all that is not in a live block.
 */
#include "driver.h"

#include <sanitizer/asan_interface.h>
#include <string.h>

enum {
	SLOTS = 1024,
	MARGIN = 128,
	ROOM = 896,
	LINES_APART = 8
};

static _Alignas(64) struct slot {
	uint8_t margin[MARGIN], room[ROOM];
} slots[SLOTS];
static size_t sizes[SLOTS], used;
static bool live[SLOTS];
static unsigned int failing;

static size_t index_of(const void *address)
{
	return ((uintptr_t)address - (uintptr_t)slots) / sizeof(struct slot);
}

void heap_open(void)
{
	__asan_poison_memory_region(slots, sizeof(slots));
}

void heap_reset(void)
{
	__asan_poison_memory_region(slots, used * sizeof(struct slot));
	used = 0;
}

void heap_fail(unsigned int lines)
{
	failing = lines;
}

void heap_resize(void *block, size_t size)
{
	__asan_poison_memory_region(block, ROOM);
	__asan_unpoison_memory_region(block, size);
	sizes[index_of(block)] = size;
	memset(block, 0, size);
}

void *heap_block(size_t size)
{
	if (used == SLOTS || size > ROOM - MARGIN)
		return NULL;
	live[used] = true;
	heap_resize(slots[used].room, size);
	return slots[used++].room;
}

bool heap_was_freed(const void *address)
{
	return index_of(address) < used && !live[index_of(address)];
}

void *heap_allocate(size_t count, size_t size, int line)
{
	if (failing >> line % LINES_APART & 1 ||
	    __builtin_mul_overflow(count, size, &size))
		return NULL;
	return heap_block(size);
}

static size_t size_of(const void *block)
{
	size_t index = index_of(block);

	if (index >= used || !live[index] || block != slots[index].room)
		conclude("dangling-pointer");
	return sizes[index];
}

void heap_free(void *block)
{
	if (!block)
		return;
	__asan_poison_memory_region(block, size_of(block));
	live[index_of(block)] = false;
}

void *heap_reallocate(void *block, size_t size, int line)
{
	size_t before = block ? size_of(block) : 0;
	void *moved = heap_allocate(1, size, line);

	if (moved && block) {
		memcpy(moved, block, before < size ? before : size);
		heap_free(block);
	}
	return moved;
}

void fence(void *end_of_member)
{
	__asan_poison_memory_region(end_of_member,
				    GAP + -(uintptr_t)end_of_member % 8);
}
