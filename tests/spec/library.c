/* A library with and without annotations, for specs to describe. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>

#define KEY_BYTES 48
#define NAMESPACE(name) lib_v1_##name
#define keypair NAMESPACE(keypair)
#define first_name keypair
#define WITHOUT_CONTEXT(a, b, context) (a, b)
#define with_context keypair WITHOUT_CONTEXT
#define hash16(out, in) digest(out, in, 16)

enum { TAG_BYTES = 16 };

typedef struct {
	SPLIT_SECRET uint8_t seed[16];
	uint8_t label[8];
	struct {
		uint32_t uses;
	} stats;
	uint8_t *scratch;
} context;

typedef struct {
	uint8_t bytes[32];
} shared;

uint32_t counter;
SPLIT_SECRET uint8_t pepper[8];
uint8_t *cursor;

void entropy(uint8_t *out, size_t size);
int sha(uint8_t out[32], const uint32_t *words, size_t count);
void permute_asm(uint64_t *state);

void permute_c(uint64_t *state)
{
	state[0]++;
}

SPLIT_HOST int digest(uint8_t *out, const uint8_t *in, size_t size)
{
	uint64_t state[2] = { 0 };

	permute_asm(state);
	return sha(out, (const uint32_t *)in, size);
}

int keypair(uint8_t *pk, uint8_t *sk)
{
	uint8_t nonce[16];

	entropy(nonce, sizeof(nonce));
	entropy(sk, KEY_BYTES);
	return hash16(pk, sk);
}

int sign(uint8_t *sig, size_t *siglen, const uint8_t *in, size_t len,
	 const uint8_t *sk)
{
	*siglen = TAG_BYTES;
	sig[0] = in[len - 1] ^ sk[0];
	return 0;
}

void context_wipe(context *ctx)
{
	ctx->stats.uses = 0;
}

SPLIT_ENTRY void context_new(SPLIT_NEW context *ctx)
{
	entropy(ctx->seed, sizeof(ctx->seed));
}

SPLIT_ENTRY int derive(SPLIT_NEW shared *secret, SPLIT_HANDLE context *ctx)
{
	secret->bytes[0] = ctx->seed[0];
	return 0;
}
