/* Entropy. A system call is costly, so it is drawn a pool at a time. */
#include <tee_internal_api.h>

#include "split_calls.h"
#include "split_runtime.h"

static char pool[512] SPLIT_ALIGNED;
static size_t used = sizeof(pool);

void split_random(void *bytes, size_t size)
{
	if (size > sizeof(pool)) {
		TEE_GenerateRandom(bytes, size);
		return;
	}
	if (size > sizeof(pool) - used) {
		TEE_GenerateRandom(pool, sizeof(pool));
		used = 0;
	}
	split_copy(bytes, pool + used, size);
	split_wipe(pool + used, size);
	used += (size + 31) / 32 * 32;
}
