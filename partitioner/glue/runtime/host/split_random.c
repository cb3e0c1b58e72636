/* Entropy for the code that runs in the host. */
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>

#include "split_calls.h"

void split_random(void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t drawn = getrandom((char *)bytes + done, size - done, 0);

		/* The source has no way to fail, and must not go on without. */
		if (drawn < 0 && errno != EINTR)
			abort();
		if (drawn > 0)
			done += (size_t)drawn;
	}
}
