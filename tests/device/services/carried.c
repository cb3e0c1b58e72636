/* Migrations that set only what is new, and count on the rest being loaded. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

typedef struct {
	SPLIT_SECRET uint8_t salt[2], seed[4];
	int32_t count;
	uint8_t bared;
} key;

struct old_key {
	SPLIT_SECRET uint8_t seed[4], bared;
	int8_t uses;
};

void from_old_key(key *k, const struct old_key *old)
{
	(void)old;
	entropy(k->salt, sizeof(k->salt));
}

SPLIT_ENTRY void make(SPLIT_NEW key *k)
{
	entropy(k->seed, sizeof(k->seed));
}

SPLIT_ENTRY void show(SPLIT_RELEASE("a test") int32_t out[3],
		      SPLIT_HANDLE const key *k)
{
	out[0] = k->seed[0] * k->seed[1] + k->seed[2] * k->seed[3];
	out[1] = k->count;
	out[2] = k->bared;
}

static int32_t level = 1;
static uint16_t tally = 1;
static struct {
	uint8_t added, kept;
} pair = {7, 1};

struct old_globals {
	int8_t level;
	uint32_t tally;
	struct {
		uint8_t kept;
	} pair;
};

void from_old_globals(const struct old_globals *old)
{
	pair.added += old->tally > 0;
}

SPLIT_ENTRY void step(SPLIT_OUT int32_t out[4])
{
	out[0] = level++;
	out[1] = tally++;
	out[2] = pair.kept++;
	out[3] = pair.added;
}
