/* A service with stored keys, notes of its own in storage, and a lock. */
#include <split.h>
#include <split_store.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
	uint8_t expanded[64];
	uint8_t seed[16];
	uint8_t version;
} key;

typedef struct SPLIT_PUBLIC {
	uint8_t text[8];
} note;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_STORE(note, note);

static bool locked;
static uint64_t serial;

int expand(key *k)
{
	for (size_t i = 0; i < sizeof(k->expanded); i++)
		k->expanded[i] = (uint8_t)(k->seed[i % 16] * 5 + i);
	return k->version > 1;
}

SPLIT_ENTRY void generate(SPLIT_NEW key *k, SPLIT_CHOSEN("any") uint8_t version)
{
	entropy(k->seed, sizeof(k->seed));
	k->version = version;
	expand(k);
}

SPLIT_ENTRY void fingerprint(SPLIT_RELEASE("a digest") uint8_t out[8],
			     SPLIT_HANDLE const key *k)
{
	for (size_t i = 0; i < sizeof(k->expanded); i++)
		out[i % 8] = (uint8_t)(out[i % 8] * 3 + k->expanded[i]);
}

SPLIT_ENTRY int pin(SPLIT_CHOSEN("any name") SPLIT_LEN(size, 48)
			    const uint8_t *name,
		    size_t size, SPLIT_CHOSEN("any text") const uint8_t text[8])
{
	note n = {0};

	memcpy(n.text, text, sizeof(n.text));
	return locked ? 1 : split_keep_note(&n, name, size);
}

SPLIT_ENTRY int unpin(SPLIT_CHOSEN("any name") SPLIT_LEN(size, 48)
			      const uint8_t *name,
		      size_t size)
{
	return locked ? 1 : split_remove_note(name, size);
}

SPLIT_ENTRY int find(SPLIT_NEW note *n, SPLIT_OUT uint8_t text[8],
		     SPLIT_CHOSEN("any name") SPLIT_LEN(size, 48)
			     const uint8_t *name,
		     size_t size)
{
	int status = split_find_note(n, name, size);

	memcpy(text, n->text, sizeof(n->text));
	return status;
}

SPLIT_ENTRY int pinned(SPLIT_OUT SPLIT_LEN(size, SPLIT_NAME_MAX) uint8_t *name,
		       SPLIT_OUT size_t *size, SPLIT_CHOSEN("any") size_t index)
{
	return split_list_note(name, size, index);
}

SPLIT_ENTRY void lock(void)
{
	locked = true;
}

SPLIT_ENTRY uint64_t next_serial(void)
{
	return ++serial;
}
