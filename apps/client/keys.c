#include "keys.h"

#include <string.h>

#include "commands.h"

#define KEY_FILE_MAX ((size_t)256 * 1024)
#define STACK_USED_MAX (256 * 1024)

/* A part that is missing passes. */
static bool has_size(struct buffer part, size_t size, const char *what,
		     struct problem *problem)
{
	return !part.data || part.size == size ||
	       REFUSE(problem, "has %zu bytes in its %s, and should have %zu",
		      part.size, what, size);
}

__attribute__((noinline)) static bool
seed_gives_rest(const struct key *key, const struct key_type *type)
{
	const struct buffer *expanded = &key->expanded;
	const struct buffer *given = &key->public_key;
	uint8_t derived[EXPANDED_KEY_MAX];
	uint8_t public_key[PUBLIC_KEY_MAX];
	uint8_t difference = 0;

	if (!expanded->data && !given->data)
		return true;
	derive_key(type, key->seed.data, derived, public_key);
	for (size_t i = 0; i < expanded->size; i++)
		difference |= derived[i] ^ expanded->data[i];
	return !difference &&
	       (!given->data || !memcmp(given->data, public_key, given->size));
}

__attribute__((noinline)) static void wipe_stack(void)
{
	uint8_t used[STACK_USED_MAX];

	explicit_bzero(used, sizeof(used));
}

/* Before the RFCs, a key's parts were written bare, or in an OCTET STRING. */
static bool find_parts(struct key *key, const struct key_type *type,
		       struct problem *problem)
{
	const struct bytes bare = buffer_bytes(&key->private_key);
	const size_t expanded = type->expanded_bytes;

	if (bare.size == type->seed_bytes)
		return buffer_copy(&key->seed, bare, problem);
	if (expanded && (bare.size == expanded ||
			 bare.size == expanded + type->public_bytes))
		return true;
	if (!key_read_seed(key, problem))
		return false;
	if (!key->seed.data &&
	    (key->expanded.size == type->seed_bytes || !expanded)) {
		key->seed = key->expanded;
		key->expanded = (struct buffer){0};
	}
	return true;
}

static bool has_good_seed(struct key *key, const struct key_type *type,
			  struct problem *problem)
{
	if (!find_parts(key, type, problem))
		return false;
	if (!key->seed.data)
		return REFUSE(problem,
			      "holds only the expanded key. Keys are stored as "
			      "their %zu-byte seed, which cannot be worked out "
			      "from it: export the key again with its seed",
			      type->seed_bytes);
	return has_size(key->seed, type->seed_bytes, "seed", problem) &&
	       has_size(key->expanded, type->expanded_bytes, "expanded key",
			problem) &&
	       (seed_gives_rest(key, type) ||
		REFUSE(problem, "has a seed that does not match the rest of "
				"the key"));
}

struct key_type read_key(const char *path, enum key_kind kind, uint8_t *to)
{
	struct input input = open_input(path);
	struct buffer *file = read_whole(input, KEY_FILE_MAX);
	struct key_type type = {0};
	struct problem problem;
	struct key key;
	const struct buffer *part =
		kind == PRIVATE_KEY ? &key.seed : &key.public_key;
	bool good =
		key_read(&key, kind, buffer_bytes(file), &problem) &&
		find_key_type(&type, key.algorithm, &problem) &&
		(!key.has_parameters || REFUSE(&problem, KEY_MALFORMED)) &&
		has_size(key.public_key, type.public_bytes, "public key",
			 &problem) &&
		(kind == PUBLIC_KEY || has_good_seed(&key, &type, &problem));

	if (good)
		memcpy(to, part->data, part->size);
	key_free(&key);
	buffer_free(file);
	wipe_stack();
	if (!good)
		fail(BAD_INPUT, "%s %s", input.name, problem.text);
	return type;
}

void write_key(const char *algorithm, struct bytes public_key)
{
	struct problem problem;
	struct buffer file;

	if (!key_write_public(&file, algorithm, public_key, !options.der,
			      &problem))
		fail(FAILED, "the public key %s", problem.text);
	write_output(file.data, file.size);
	buffer_free(&file);
}
