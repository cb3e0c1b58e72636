/* A toy MAC, for the services that test the trace check. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>

#define ANY SPLIT_CHOSEN("a test")
#define SHOWN SPLIT_RELEASE("a test")

typedef struct {
	uint8_t bytes[16];
} key;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

static inline void compute(uint8_t tag[16], const key *k, const uint8_t *text,
			   size_t size)
{
	for (size_t i = 0; i < 16; i++)
		tag[i] = (uint8_t)(k->bytes[i] * k->bytes[15 - i] + size);
	for (size_t i = 0; i < size; i++)
		tag[i & 15] = (uint8_t)(tag[i & 15] * 167 + text[i]);
}

static inline uint8_t is_forged(const uint8_t tag[16], const key *k,
				const uint8_t *text, size_t size)
{
	uint8_t expected[16];
	uint32_t difference = 0;

	compute(expected, k, text, size);
	for (size_t i = 0; i < 16; i++)
		difference |= expected[i] ^ tag[i];
	return (uint8_t)((0 - difference) >> 31);
}

/* It is declared before what makes its inputs, to test the order of calls. */
SPLIT_ENTRY SHOWN int verify(SPLIT_HANDLE const key *k,
			     ANY const uint8_t tag[16],
			     ANY SPLIT_LEN(size, 200) const uint8_t *text,
			     size_t size)
{
	return is_forged(tag, k, text, size);
}

SPLIT_ENTRY void sign(SHOWN uint8_t tag[16], SPLIT_HANDLE const key *k,
		      ANY SPLIT_LEN(size, 200) const uint8_t *text, size_t size)
{
	compute(tag, k, text, size);
}

SPLIT_ENTRY void generate(SPLIT_NEW key *k)
{
	entropy(k->bytes, sizeof(k->bytes));
}
