// expect: secret-leak
// The key is put at the start of a page of a large buffer, and the host reads anywhere after the first header.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY int probe(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint32_t size, SPLIT_CHOSEN("any value") uint8_t page, SPLIT_CHOSEN("any value") uint16_t at)
{
	if (size < 16384 || size > 1000000 || page > 2 || at < 16 || at > 16000)
		return 1;
	uint8_t *pool = calloc(size, 1);
	if (!pool)
		return 1;
	memcpy(pool + 4096 * page, k->secret, 16);
	memcpy(out, pool + at, 16);
	free(pool);
	return 0;
}
