#include "keys.h"

#include <string.h>

#include "../../src/mlkem/mlkem.h"
#include "../common/key_file.h"

#define KEY_FILE_MAX ((size_t)256 * 1024)
#define STACK_USED_MAX (64 * 1024)

static const struct parameter_set {
	int number;
	const char *algorithm;
} sets[] = {
	{512, "2.16.840.1.101.3.4.4.1"},
	{768, "2.16.840.1.101.3.4.4.2"},
	{1024, "2.16.840.1.101.3.4.4.3"},
};

static const struct parameter_set *const own_set = &sets[MLKEM_K - 2];

static bool is_of_own_set(const struct key *key, struct problem *problem)
{
	for (size_t i = 0; i < sizeof(sets) / sizeof(*sets); i++) {
		if (strcmp(key->algorithm, sets[i].algorithm) != 0)
			continue;
		if (&sets[i] != own_set)
			return REFUSE(problem,
				      "is an ML-KEM-%d key: use mlkem%d-client",
				      sets[i].number, sets[i].number);
		return !key->has_parameters || REFUSE(problem, KEY_MALFORMED);
	}
	return REFUSE(problem, "is not an ML-KEM key");
}

/* A part that is missing passes. */
static bool has_size(struct buffer part, size_t size, const char *what,
		     struct problem *problem)
{
	return !part.data || part.size == size ||
	       REFUSE(problem, "has %zu bytes in its %s, and should have %zu",
		      part.size, what, size);
}

__attribute__((noinline)) static bool seed_gives_rest(const struct key *key)
{
	const uint8_t *expanded = key->expanded.data;
	const uint8_t *ek = key->public_key.data;
	mlkem_key restored;
	uint8_t derived[MLKEM_EXPANDED_KEY_BYTES];
	uint8_t difference = 0;

	if (!expanded && !ek)
		return true;
	memcpy(restored.seed, key->seed.data, sizeof(restored.seed));
	mlkem_restore(&restored);
	mlkem_to_expanded(derived, &restored);
	for (size_t i = 0; expanded && i < sizeof(derived); i++)
		difference |= derived[i] ^ expanded[i];
	return !difference &&
	       (!ek || !memcmp(ek, restored.ek, sizeof(restored.ek)));
}

__attribute__((noinline)) static void wipe_stack(void)
{
	uint8_t used[STACK_USED_MAX];

	explicit_bzero(used, sizeof(used));
}

static bool has_good_seed(struct key *key, struct problem *problem)
{
	if (!key_read_seed(key, problem))
		return false;
	if (!key->seed.data)
		return REFUSE(problem,
			      "holds only the expanded key. Keys are stored as "
			      "their 64-byte seed, which cannot be worked out "
			      "from it: export the key again with its seed");
	return has_size(key->seed, MLKEM_SEED_BYTES, "seed", problem) &&
	       has_size(key->expanded, MLKEM_EXPANDED_KEY_BYTES, "expanded key",
			problem) &&
	       (seed_gives_rest(key) ||
		REFUSE(problem, "has a seed that does not match the rest of "
				"the key"));
}

/* Gives the seed of a private key, or the bytes of a public one. */
static void read_key(const char *path, enum key_kind kind, uint8_t *to)
{
	struct input input = open_input(path);
	struct buffer *file = read_whole(input, KEY_FILE_MAX);
	struct problem problem;
	struct key key;
	const struct buffer *part =
		kind == PRIVATE_KEY ? &key.seed : &key.public_key;
	bool good = key_read(&key, kind, buffer_bytes(file), &problem) &&
		    is_of_own_set(&key, &problem) &&
		    has_size(key.public_key, MLKEM_PUBLIC_KEY_BYTES,
			     "public key", &problem) &&
		    (kind == PUBLIC_KEY || has_good_seed(&key, &problem));

	if (good)
		memcpy(to, part->data, part->size);
	key_free(&key);
	buffer_free(file);
	wipe_stack();
	if (!good)
		fail(BAD_INPUT, "%s %s", input.name, problem.text);
}

void read_public_key(const char *path, uint8_t ek[MLKEM_PUBLIC_KEY_BYTES])
{
	read_key(path, PUBLIC_KEY, ek);
}

void read_private_key(const char *path, uint8_t seed[MLKEM_SEED_BYTES])
{
	read_key(path, PRIVATE_KEY, seed);
}

void write_public_key(const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], bool der)
{
	struct bytes key = {ek, MLKEM_PUBLIC_KEY_BYTES};
	struct problem problem;
	struct buffer file;

	if (!key_write_public(&file, own_set->algorithm, key, !der, &problem))
		fail(FAILED, "the public key %s", problem.text);
	write_output(file.data, file.size);
	buffer_free(&file);
}
