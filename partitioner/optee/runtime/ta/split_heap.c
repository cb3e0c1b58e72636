/* The service's malloc and free. New memory is zeros; freed memory is wiped. */
#include "split_clients.h"

/* Before each allocation stand its size, and the client that it counts for. */
#define HEADER 16
#define AT_CLIENT 8

static size_t used;

/* With both headers. The dev kit's allocator rounds up to 16 bytes. */
static size_t cost_of(size_t size)
{
	return (size + 15) / 16 * 16 + HEADER + 16;
}

/* The service sees these through <stdlib.h>, under their usual names. */
void *split_malloc(size_t size);
void *split_calloc(size_t count, size_t size);
void *split_realloc(void *old, size_t size);
void split_free(void *bytes);
/* For a guard, which frees what its call has allocated. */
void split_note_heap(const void *old, void *made);

void *split_malloc(size_t size)
{
	char *start = NULL;

	if (size <= SPLIT_HEAP && cost_of(size) <= SPLIT_HEAP - used &&
	    split_is_fair(split_client->heap, used, SPLIT_HEAP_SHARE,
			  SPLIT_HEAP))
		start = TEE_Malloc(HEADER + size, TEE_MALLOC_FILL_ZERO);
	if (!start)
		return NULL;
	split_put(start, 8, size);
	split_copy(start + AT_CLIENT, (char *)&split_client, sizeof(void *));
	split_client->heap += cost_of(size);
	used += cost_of(size);
	SPLIT_NOTE_HEAP(NULL, start + HEADER);
	return start + HEADER;
}

void *split_calloc(size_t count, size_t size)
{
	if (size && count > SIZE_MAX / size)
		return NULL;
	return split_malloc(count * size);
}

static size_t size_of(const char *bytes)
{
	return split_get(bytes - HEADER, 8);
}

void *split_realloc(void *old, size_t size)
{
	void *moved = split_malloc(size);

	if (moved && old) {
		split_copy(moved, old,
			   size < size_of(old) ? size : size_of(old));
		split_free(old);
	}
	return moved;
}

void split_free(void *bytes)
{
	struct split_client *client = NULL;

	if (!bytes)
		return;
	SPLIT_NOTE_HEAP(bytes, NULL);
	split_copy((char *)&client, (char *)bytes - HEADER + AT_CLIENT,
		   sizeof(void *));
	client->heap -= cost_of(size_of(bytes));
	used -= cost_of(size_of(bytes));
	split_wipe(bytes, size_of(bytes));
	TEE_Free((char *)bytes - HEADER);
}
