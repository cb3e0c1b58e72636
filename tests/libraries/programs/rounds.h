/* Calls a program's `compare` with messages of lengths near each block's end.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds)                                                           \
	((holds) ? (void)0 : (printf("line %d fails\n", __LINE__), exit(1)))

enum {
	ROUNDS = 40,
	MOST = 1024
};

static void draw(uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = (uint8_t)(rand() >> 8);
}

static void compare(const uint8_t secret[32], const uint8_t nonce[24],
		    const uint8_t *message, size_t size);

static int run_rounds(void)
{
	static const size_t edges[] = {0,  1,	15,  16,  17,  31,
				       32, 33,	55,  56,  63,  64,
				       65, 111, 112, 128, 129, MOST};
	uint8_t secret[32], nonce[24], message[MOST];

	for (size_t i = 0; i < ROUNDS; i++) {
		draw(secret, sizeof(secret));
		draw(nonce, sizeof(nonce));
		draw(message, sizeof(message));
		compare(secret, nonce, message,
			i < sizeof(edges) / sizeof(*edges) ? edges[i]
							   : rand() % MOST);
	}
	printf("%d rounds agree\n", ROUNDS);
	return 0;
}
