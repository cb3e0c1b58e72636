/* The service's malloc and free. New memory is zeros; freed memory is wiped. */
#include <tee_internal_api.h>

#include "split_runtime.h"

/* Before each allocation stands its size. */
#define HEADER 16

/* The service sees these through <stdlib.h>, under their usual names. */
void *split_malloc(size_t size);
void *split_calloc(size_t count, size_t size);
void *split_realloc(void *old, size_t size);
void split_free(void *bytes);

void *split_malloc(size_t size)
{
	char *start = NULL;

	if (size <= SIZE_MAX - HEADER)
		start = TEE_Malloc(HEADER + size, TEE_MALLOC_FILL_ZERO);
	if (!start)
		return NULL;
	split_put(start, 8, size);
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
	if (!bytes)
		return;
	split_wipe(bytes, size_of(bytes));
	TEE_Free((char *)bytes - HEADER);
}
