/* The service's realloc, which fails only for want of memory. */
#include <stdlib.h>

void *split_realloc(void *old, size_t size);

/* For a size of 0, glibc's frees the old block and gives NULL, as if it had
 * failed. */
void *split_realloc(void *old, size_t size)
{
	return realloc(old, size ? size : 1);
}
