/* Draws from split_random.c in many sizes. The TEE's words count up from 1. */
#include <assert.h>
#include <string.h>

#include "split_random.c" /* NOLINT(bugprone-suspicious-include) */

static uint32_t words_made;

void TEE_GenerateRandom(void *buffer, size_t size)
{
	for (size_t at = 0; at < size; at += 4) {
		words_made++;
		memcpy((char *)buffer + at, &words_made, 4);
	}
}

int main(void)
{
	static uint32_t drawn[3 * sizeof(pool) / 4];
	const size_t sizes[] = {32, 64, 0, 4, 100, sizeof(pool), sizeof(drawn)};
	uint32_t last = 0;

	for (size_t turn = 0; turn < 1000; turn++) {
		const size_t size = sizes[turn % 7];

		memset(drawn, 0, sizeof(drawn));
		split_random(drawn, size);
		/* Each word is new, and is no longer in the pool. */
		for (size_t i = 0; i < size / 4; last = drawn[i++])
			assert(drawn[i] > last);
		for (size_t at = 0; size && at < sizeof(pool); at += 4)
			assert(memcmp(&pool[at], &last, 4) != 0);
	}
	return 0;
}
