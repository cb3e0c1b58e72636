/* A waiver does not cover a function with the same text, or on its line. */
#include <split.h>
#include <stdint.h>

typedef struct {
	uint8_t secret[16];
} key;

SPLIT_RANDOM void entropy(uint8_t *out, unsigned long size);

static volatile uint8_t table[256];

SPLIT_ENTRY void generate(SPLIT_NEW key *k)
{
	entropy(k->secret, sizeof(k->secret));
}

SPLIT_TIMING_OK("a test") void never_called(const key *k)
{
	(void)table[k->secret[0]];
}

SPLIT_ENTRY void same_text(SPLIT_HANDLE const key *k)
{
	(void)table[k->secret[0]];
}

// clang-format off
SPLIT_TIMING_OK("a test") void unused(void) {} SPLIT_ENTRY void same_line(SPLIT_HANDLE const key *k) { (void)table[k->secret[1]]; }
