/* Names, reads and writes the files of secure storage. */
#include <string.h>

#include "split_storage.h"

#define MAGIC 0x544c5053 /* "SPLT" */
#define VERSION 1

/* An identifier is the kind's tag, the owner's login and UUID, and the name. */
#define AT_LOGIN 4
#define AT_UUID 8
#define AT_NAME 24
#define ID_MAX (AT_NAME + SPLIT_NAME_MAX)
#define LOGIN_SERVICE 0xffffffff /* no client has it */

static void put_prefix(char id[ID_MAX], const struct split_place *place)
{
	const TEE_Identity *owner = place->owner;

	split_put(id, 4, place->format ? place->format->tag : 0);
	split_put(id + AT_LOGIN, 4, owner ? owner->login : LOGIN_SERVICE);
	if (owner)
		split_copy(id + AT_UUID, (const char *)&owner->uuid, 16);
}

/* Gives the identifier's size, or 0 if the name is not valid. */
static size_t identify(char id[ID_MAX], const struct split_place *place)
{
	if (!place->name_size || place->name_size > SPLIT_NAME_MAX)
		return 0;
	put_prefix(id, place);
	split_copy(id + AT_NAME, place->name, place->name_size);
	return AT_NAME + place->name_size;
}

static TEE_Result open_file(const struct split_place *place, uint32_t flags,
			    TEE_ObjectHandle *handle)
{
	char id[ID_MAX] = {0};
	size_t id_size = identify(id, place);

	if (!id_size)
		return TEE_ERROR_BAD_PARAMETERS;
	return TEE_OpenPersistentObject(SPLIT_STORAGE, id, id_size, flags,
					handle);
}

size_t split_put_field(char *file, size_t at, uint32_t tag, size_t size)
{
	split_put(file + at, 4, tag);
	split_put(file + at + 4, 4, size);
	return at + SPLIT_FIELD_HEADER;
}

/* Creating an object together with its data is one atomic step. */
TEE_Result split_write_file(const struct split_place *place, char *file,
			    size_t size, uint32_t flags)
{
	TEE_ObjectHandle handle = TEE_HANDLE_NULL;
	TEE_Result res = TEE_ERROR_BAD_PARAMETERS;
	char id[ID_MAX] = {0};
	size_t id_size = identify(id, place);

	split_put(file, 4, MAGIC);
	split_put(file + 4, 4, VERSION);
	if (id_size)
		res = TEE_CreatePersistentObject(SPLIT_STORAGE, id, id_size,
						 flags, TEE_HANDLE_NULL, file,
						 size, &handle);
	if (!res)
		TEE_CloseObject(handle);
	return res;
}

/* `*size` is the room, and a file that fills it is too long. */
TEE_Result split_read_file(const struct split_place *place, char *file,
			   size_t *size)
{
	TEE_ObjectHandle handle = TEE_HANDLE_NULL;
	size_t room = *size;
	TEE_Result res = open_file(place, TEE_DATA_FLAG_ACCESS_READ, &handle);

	if (res)
		return res;
	res = TEE_ReadObjectData(handle, file, room, size);
	TEE_CloseObject(handle);
	if (!res &&
	    (*size < SPLIT_FILE_HEADER || *size >= room ||
	     split_get(file, 4) != MAGIC || split_get(file + 4, 4) != VERSION))
		return TEE_ERROR_CORRUPT_OBJECT;
	return res;
}

TEE_Result split_delete(const struct split_place *place)
{
	TEE_ObjectHandle handle = TEE_HANDLE_NULL;
	TEE_Result res =
		open_file(place, TEE_DATA_FLAG_ACCESS_WRITE_META, &handle);

	return res ? res : TEE_CloseAndDeletePersistentObject1(handle);
}

TEE_Result split_list(const struct split_place *place, uint64_t skip,
		      char *records, size_t *count)
{
	TEE_ObjectEnumHandle files = TEE_HANDLE_NULL;
	TEE_ObjectInfo info = {0};
	char prefix[ID_MAX] = {0};
	char id[ID_MAX] = {0};
	size_t room = *count;
	TEE_Result res = TEE_AllocatePersistentObjectEnumerator(&files);

	*count = 0;
	if (res)
		return res;
	put_prefix(prefix, place);
	res = TEE_StartPersistentObjectEnumerator(files, SPLIT_STORAGE);
	while (!res && *count < room) {
		char *record = records + *count * SPLIT_NAME_RECORD;
		size_t size = sizeof(id);

		res = TEE_GetNextPersistentObject(files, &info, id, &size);
		if (res || size <= AT_NAME || size > ID_MAX ||
		    memcmp(id, prefix, AT_NAME) != 0)
			continue;
		if (skip) {
			skip--;
			continue;
		}
		record[0] = (char)(size - AT_NAME);
		split_copy(record + 1, id + AT_NAME, size - AT_NAME);
		++*count;
	}
	TEE_FreePersistentObjectEnumerator(files);
	return res == TEE_ERROR_ITEM_NOT_FOUND ? TEE_SUCCESS : res;
}
