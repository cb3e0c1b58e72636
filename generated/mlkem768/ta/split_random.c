/* Entropy. A system call is costly, so it is drawn a pool at a time. */
#include <tee_internal_api.h>

#include "split_calls.h"
#include "split_runtime.h"

#define POOL 4096

static char pool[POOL] SPLIT_ALIGNED;
static size_t at; /* 0 if the pool is empty */

void split_random(void *bytes, size_t size)
{
	for (size_t done = 0, part = 0; done < size; done += part) {
		if (!at)
			TEE_GenerateRandom(pool, POOL);
		part = size - done < POOL - at ? size - done : POOL - at;
		split_copy((char *)bytes + done, pool + at, part);
		split_wipe(pool + at, part);
		at = (at + part + 31) / 32 * 32 % POOL;
	}
}
