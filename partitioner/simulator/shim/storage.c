/*
 * Persistent objects, in memory. If PARTITIONER_STORAGE names a file, they are
 * also kept there, in the clear, from one run to the next.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tee_internal_api.h>

#include "simulator.h"

struct record {
	TEE_UUID owner;
	uint8_t name[TEE_OBJECT_ID_MAX_LEN];
	size_t name_size;
	size_t size;
};

struct object {
	struct record record;
	uint8_t *data;
	unsigned int handles;
	struct object *next;
};

struct handle {
	struct __TEE_ObjectHandle base;
	struct object *object;
	uint32_t flags;
	size_t position;
};

struct __TEE_ObjectEnumHandle {
	size_t position;
};

static struct object *objects;

static struct object *append(const struct record *record)
{
	struct object **link = &objects;

	while (*link)
		link = &(*link)->next;
	*link = calloc(1, sizeof(**link));
	simulator_require(*link, "memory for an object");
	(*link)->record = *record;
	(*link)->data = calloc(1, record->size + 1);
	simulator_require((*link)->data, "memory for an object");
	return *link;
}

static void drop(struct object *object)
{
	struct object **link = &objects;

	while (*link != object)
		link = &(*link)->next;
	*link = object->next;
	free(object->data);
	free(object);
}

static FILE *open_file(const char *mode)
{
	const char *path = getenv("PARTITIONER_STORAGE");

	return path ? fopen(path, mode) : NULL;
}

__attribute__((constructor)) static void load(void)
{
	FILE *file = open_file("rb");
	struct record record;
	bool whole = true;

	if (!file)
		return;
	while (whole && fread(&record, sizeof(record), 1, file))
		whole = fread(append(&record)->data, 1, record.size, file) ==
			record.size;
	fclose(file);
	simulator_require(whole, "a whole storage file");
}

static void save(void)
{
	FILE *file = open_file("wb");

	if (!file)
		return;
	for (struct object *each = objects; each; each = each->next) {
		fwrite(&each->record, sizeof(each->record), 1, file);
		fwrite(each->data, 1, each->record.size, file);
	}
	simulator_require(!fclose(file), "room for the storage file");
}

void simulator_wipe_storage(void)
{
	while (objects)
		drop(objects);
}

static bool is_own(const struct object *object)
{
	return !memcmp(&object->record.owner, &simulator_current->uuid,
		       sizeof(TEE_UUID));
}

static struct object *find(const void *name, size_t size)
{
	simulator_require(size <= TEE_OBJECT_ID_MAX_LEN, "a shorter object ID");
	for (struct object *each = objects; each; each = each->next)
		if (is_own(each) && each->record.name_size == size &&
		    !memcmp(each->record.name, name, size))
			return each;
	return NULL;
}

static void let_go(void *bytes)
{
	struct handle *handle = bytes;

	if (handle->object)
		handle->object->handles--;
}

static TEE_ObjectHandle hold(struct object *object, uint32_t flags)
{
	struct handle *handle = simulator_allocate(sizeof(*handle), let_go);

	handle->object = object;
	handle->flags = flags;
	object->handles++;
	return &handle->base;
}

static struct handle *allowed(TEE_ObjectHandle object, uint32_t access)
{
	struct handle *handle = (struct handle *)object;

	simulator_require(object && !object->transient &&
				  (handle->flags & access) == access,
			  "an object that was opened for this access");
	return handle;
}

TEE_Result TEE_OpenPersistentObject(uint32_t storageID __unused,
				    const void *objectID, size_t objectIDLen,
				    uint32_t flags, TEE_ObjectHandle *object)
{
	struct object *found = find(objectID, objectIDLen);

	*object = TEE_HANDLE_NULL;
	if (!found)
		return TEE_ERROR_ITEM_NOT_FOUND;
	if (found->handles && !(flags & TEE_DATA_FLAG_SHARE_READ))
		return TEE_ERROR_ACCESS_CONFLICT;
	*object = hold(found, flags);
	return TEE_SUCCESS;
}

TEE_Result
TEE_CreatePersistentObject(uint32_t storageID __unused, const void *objectID,
			   size_t objectIDLen, uint32_t flags,
			   TEE_ObjectHandle attributes, const void *initialData,
			   size_t initialDataLen, TEE_ObjectHandle *object)
{
	struct object *made = find(objectID, objectIDLen);
	struct record record = {.owner = simulator_current->uuid,
				.name_size = objectIDLen,
				.size = initialDataLen};

	simulator_require(!attributes, "a data object");
	if (object)
		*object = TEE_HANDLE_NULL;
	if (made && (made->handles || !(flags & TEE_DATA_FLAG_OVERWRITE)))
		return TEE_ERROR_ACCESS_CONFLICT;
	if (made)
		drop(made);
	memcpy(record.name, objectID, objectIDLen);
	made = append(&record);
	if (initialDataLen)
		memcpy(made->data, initialData, initialDataLen);
	if (object)
		*object = hold(made, flags);
	save();
	return TEE_SUCCESS;
}

TEE_Result TEE_ReadObjectData(TEE_ObjectHandle object, void *buffer,
			      size_t size, size_t *count)
{
	struct handle *handle = allowed(object, TEE_DATA_FLAG_ACCESS_READ);
	size_t left = handle->object->record.size - handle->position;

	*count = size < left ? size : left;
	memcpy(buffer, handle->object->data + handle->position, *count);
	handle->position += *count;
	return TEE_SUCCESS;
}

TEE_Result TEE_GetObjectInfo1(TEE_ObjectHandle object,
			      TEE_ObjectInfo *objectInfo)
{
	struct handle *handle = allowed(object, 0);

	*objectInfo = (TEE_ObjectInfo){.objectType = TEE_TYPE_DATA,
				       .dataSize = handle->object->record.size,
				       .dataPosition = handle->position};
	return TEE_SUCCESS;
}

void TEE_CloseObject(TEE_ObjectHandle object)
{
	simulator_free(object);
}

TEE_Result TEE_CloseAndDeletePersistentObject1(TEE_ObjectHandle object)
{
	struct handle *handle = NULL;

	if (!object)
		return TEE_SUCCESS;
	handle = allowed(object, TEE_DATA_FLAG_ACCESS_WRITE_META);
	drop(handle->object);
	handle->object = NULL;
	simulator_free(handle);
	save();
	return TEE_SUCCESS;
}

TEE_Result
TEE_AllocatePersistentObjectEnumerator(TEE_ObjectEnumHandle *objectEnumerator)
{
	*objectEnumerator =
		simulator_allocate(sizeof(struct __TEE_ObjectEnumHandle), NULL);
	return TEE_SUCCESS;
}

void TEE_FreePersistentObjectEnumerator(TEE_ObjectEnumHandle objectEnumerator)
{
	simulator_free(objectEnumerator);
}

static struct object *own_object(size_t position)
{
	for (struct object *each = objects; each; each = each->next)
		if (is_own(each) && !position--)
			return each;
	return NULL;
}

TEE_Result
TEE_StartPersistentObjectEnumerator(TEE_ObjectEnumHandle objectEnumerator,
				    uint32_t storageID __unused)
{
	objectEnumerator->position = 0;
	return own_object(0) ? TEE_SUCCESS : TEE_ERROR_ITEM_NOT_FOUND;
}

TEE_Result TEE_GetNextPersistentObject(TEE_ObjectEnumHandle objectEnumerator,
				       TEE_ObjectInfo *objectInfo,
				       void *objectID, size_t *objectIDLen)
{
	struct object *next = own_object(objectEnumerator->position++);

	if (!next)
		return TEE_ERROR_ITEM_NOT_FOUND;
	if (objectInfo)
		*objectInfo = (TEE_ObjectInfo){.objectType = TEE_TYPE_DATA,
					       .dataSize = next->record.size};
	memcpy(objectID, next->record.name, next->record.name_size);
	*objectIDLen = next->record.name_size;
	return TEE_SUCCESS;
}
