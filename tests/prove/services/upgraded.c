/* A stored kind and a persistent global, each with a migration function. */
#include <split.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	SPLIT_SECRET uint8_t secret[2];
	uint8_t slot;
} key;

struct old_key {
	SPLIT_SECRET uint8_t pin;
	bool spare;
};

struct old_state {
	bool closed;
};

static const uint8_t ports[4] = {2, 3, 5, 7};
static uint8_t level;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

int check_key(key *k);
int key_from_1(key *k, const struct old_key *old);
int state_from_1(const struct old_state *old);

int check_key(key *k)
{
	if (k->slot >= sizeof(ports))
		return 1;
	return 0;
}

int key_from_1(key *k, const struct old_key *old)
{
	entropy(k->secret, 1);
	k->secret[1] = old->pin;
	k->slot = old->spare;
	return 0;
}

int state_from_1(const struct old_state *old)
{
	level = old->closed;
	return 0;
}

SPLIT_ENTRY void make(SPLIT_NEW key *k)
{
	entropy(k->secret, sizeof(k->secret));
	k->slot = 3;
}

SPLIT_ENTRY uint8_t port(SPLIT_HANDLE const key *k)
{
	return (uint8_t)(ports[k->slot] + level);
}
