/* The shape of a signature scheme, with no security: verification needs only public values. */
#include <split.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ANY SPLIT_CHOSEN("a test")
#define SHOWN SPLIT_RELEASE("a test")
#define APART __attribute__((noinline))

typedef struct {
	uint8_t bytes[24];
} key;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

static void mix(uint8_t out[40], const uint8_t pk[24], const uint8_t *text, size_t size)
{
	for (size_t i = 0; i < 40; i++)
		out[i] = (uint8_t)(pk[i % 24] + size);
	for (size_t i = 0; i < size; i++)
		out[i % 40] = (uint8_t)(out[i % 40] * 167 + text[i]);
}

/* Runs only for a good signature, and takes longer for some keys. */
APART static int accepted(const uint8_t pk[24])
{
	volatile int turns = pk[0];

	while (turns)
		turns--;
	return turns;
}

static int check(const uint8_t seal[40], const uint8_t *text, size_t size, const uint8_t pk[24])
{
	uint8_t expected[40];

	mix(expected, pk, text, size);
	for (size_t i = 0; i < 40; i++)
		if (expected[i] != seal[i])
			return 1;
	return accepted(pk);
}

/* These come before what makes their inputs, and name them otherwise. */
SPLIT_ENTRY int verify(SPLIT_IN const uint8_t seal[40], SPLIT_IN SPLIT_LEN(size, 99) const uint8_t *text,
		       size_t size, SPLIT_IN const uint8_t signer[24])
{
	return check(seal, text, size, signer);
}

SPLIT_ENTRY bool is_valid(size_t size, SPLIT_IN SPLIT_LEN(size, 99) const uint8_t *text,
			  SPLIT_IN const uint8_t signer[24], SPLIT_IN const uint8_t seal[40])
{
	return !check(seal, text, size, signer);
}

SPLIT_ENTRY int never(SPLIT_IN const uint8_t password[5])
{
	return password[0] != 'o' || password[1] != 'p' || password[2] != 'e' || password[3] != 'n';
}

static void derive(uint8_t pk[24], const key *k)
{
	for (size_t i = 0; i < 24; i++)
		pk[i] = k->bytes[i] * k->bytes[(i + 1) % 24] + 1;
}

SPLIT_ENTRY void sign(SHOWN uint8_t signature[40], SPLIT_HANDLE const key *k,
		      ANY SPLIT_LEN(length, 99) const uint8_t *message, size_t length)
{
	uint8_t pk[24];

	derive(pk, k);
	mix(signature, pk, message, length);
}

SPLIT_ENTRY void generate(SPLIT_NEW key *k, SHOWN uint8_t pk[24])
{
	entropy(k->bytes, sizeof(k->bytes));
	derive(pk, k);
}
