/* Entries whose cost on Cortex-M4 can be worked out by hand. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef HEAP
#define HEAP 300
#endif
#ifndef TABLE
#define TABLE 200
#endif

typedef struct {
	uint8_t bytes[16];
} key;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
void spin(uint32_t turns);
void dig(void);

SPLIT_ENTRY void generate(SPLIT_NEW key *k)
{
	entropy(k->bytes, sizeof(k->bytes));
}

SPLIT_ENTRY void in_ta(SPLIT_RELEASE("a test") uint8_t out[1], SPLIT_HANDLE const key *k)
{
	spin(1000);
	spin(234);
	dig();
	out[0] = k->bytes[0] ^ k->bytes[1];
}

SPLIT_ENTRY void in_host(void)
{
	spin(5000);
	dig();
}

static volatile uint8_t table[TABLE];

SPLIT_ENTRY void allocates(SPLIT_OUT uint8_t out[1])
{
	for (int i = 0; i < 3; i++) {
		volatile uint8_t *bytes = malloc(HEAP);

		if (!bytes)
			return;
		bytes[0] = table[i]++;
		out[0] = bytes[0];
		free((void *)bytes);
	}
}
