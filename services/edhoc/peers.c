#include "peers.h"

#include <split_store.h>

SPLIT_STORE(peer, claims);

/* Persistent, by the spec. */
static bool locked;

/* A pin's name is the key type and then the kid. Returns its size. */
static size_t name_of(uint8_t name[SPLIT_NAME_MAX], uint8_t key_type,
		      const identifier *kid)
{
	name[0] = key_type;
	for (size_t i = 0; i < EDHOC_ID_MAX; i++)
		name[1 + i] = kid->bytes[i];
	return 1 + at_most(kid->size, EDHOC_ID_MAX);
}

int pin(const uint8_t *encoded, size_t size)
{
	uint8_t name[SPLIT_NAME_MAX] = {0};
	party who = {0};
	int status = 0;

	if (locked)
		return EDHOC_LOCKED;
	admit_party(&status, &who, encoded, size);
	if (status)
		return status;
	return split_keep_peer(&who.encoded, name,
			       name_of(name, who.key_type, &who.kid));
}

int unpin(uint32_t key_type, const uint8_t *kid, size_t kid_size)
{
	uint8_t name[SPLIT_NAME_MAX] = {0};
	int status = 0;
	const identifier id =
		as_identifier((reader){kid, 0, kid_size, &status});

	if (locked)
		return EDHOC_LOCKED;
	if (status || key_type > UINT8_MAX)
		return EDHOC_BAD_ARGUMENT;
	return split_remove_peer(name, name_of(name, (uint8_t)key_type, &id));
}

int list_pinned(uint32_t *key_type, uint8_t *kid, size_t *kid_size,
		size_t index)
{
	uint8_t name[SPLIT_NAME_MAX] = {0};
	size_t size = 0;
	const int status = split_list_peer(name, &size, index);

	if (status)
		return status;
	*key_type = name[0];
	*kid_size = at_most(size - 1, EDHOC_ID_MAX);
	for (size_t i = 0; i < *kid_size; i++)
		kid[i] = name[1 + i];
	return 0;
}

void lock(void)
{
	locked = true;
}

bool is_locked(void)
{
	return locked;
}

void find_pinned(int *status, party *who, uint8_t key_type,
		 const identifier *kid)
{
	uint8_t name[SPLIT_NAME_MAX] = {0};
	int result = 0;

	if (*status)
		return;
	result = split_find_peer(&who->encoded, name,
				 name_of(name, key_type, kid));
	*status = result == SPLIT_STORE_NOT_FOUND ? EDHOC_UNKNOWN_PEER : result;
	decode_party(status, who);
}
