/*
 * Persistent objects, in memory. If PARTITIONER_STORAGE names a file, they are
 * also kept there, in the clear, from one run to the next.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tee_internal_api.h>
#include <unistd.h>
#include <utee_syscalls.h>

#include "simulator.h"

/* A test may set it in the file. */
enum damage {
	WHOLE,
	DAMAGED,
	DAMAGED_IN_3_18
};

struct record {
	TEE_UUID owner;
	uint8_t name[TEE_OBJECT_ID_MAX_LEN];
	uint32_t name_size;
	uint32_t damaged; /* an enum damage */
	size_t size;
};

struct object {
	struct record record;
	uint8_t *data;
	unsigned int handles;
	size_t number; /* its place in the order of enumeration */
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
	size_t directory; /* the opening of it that this reads */
};

#define MOST_OPEN 16
#define POWER_CUT 99

static struct object *objects;
static size_t last_number;
static size_t directory;
static long writes_left = -1;
static TEE_Result write_fault;
/* The handles of the system calls are places in this table, from 1. */
static void *opened[MOST_OPEN];

void simulator_fail_storage(long writes, TEE_Result result)
{
	writes_left = writes;
	write_fault = result;
}

/* A full disk does not stop a delete. */
static TEE_Result begin_change(bool needs_room)
{
	if (writes_left > 0)
		writes_left--;
	else if (!writes_left && !write_fault)
		_exit(POWER_CUT);
	else if (!writes_left &&
		 (needs_room || write_fault != TEE_ERROR_STORAGE_NO_SPACE))
		return write_fault;
	return TEE_SUCCESS;
}

static void resize(struct object *object, size_t size)
{
	uint8_t *data = realloc(object->data, size + 1);

	simulator_require(data, "memory for an object");
	object->data = data;
	object->record.size = size;
}

static struct object *append(const struct record *record)
{
	struct object **link = &objects;

	while (*link)
		link = &(*link)->next;
	*link = calloc(1, sizeof(**link));
	simulator_require(*link, "memory for an object");
	(*link)->record = *record;
	(*link)->number = ++last_number;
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

/* OP-TEE 3.18 keeps the file, and frees the directory under any enumerator. */
static TEE_Result fail_as_3_18(void)
{
	directory++;
	return TEE_ERROR_SECURITY;
}

TEE_Result TEE_OpenPersistentObject(uint32_t storageID __unused,
				    const void *objectID, size_t objectIDLen,
				    uint32_t flags, TEE_ObjectHandle *object)
{
	struct object *found = find(objectID, objectIDLen);

	*object = TEE_HANDLE_NULL;
	if (!found)
		return TEE_ERROR_ITEM_NOT_FOUND;
	if (found->record.damaged == DAMAGED_IN_3_18)
		return fail_as_3_18();
	/* As OP-TEE does. */
	if (found->record.damaged) {
		drop(found);
		save();
		return TEE_ERROR_CORRUPT_OBJECT;
	}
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
	TEE_Result res = TEE_SUCCESS;

	simulator_require(!attributes, "a data object");
	if (object)
		*object = TEE_HANDLE_NULL;
	if (made && (made->handles || !(flags & TEE_DATA_FLAG_OVERWRITE)))
		return TEE_ERROR_ACCESS_CONFLICT;
	res = begin_change(true);
	if (res)
		return res;
	memcpy(record.name, objectID, objectIDLen);
	made = made ? made : append(&record);
	made->record = record;
	resize(made, initialDataLen);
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
	size_t end = handle->object->record.size;
	size_t start = handle->position < end ? handle->position : end;

	*count = size < end - start ? size : end - start;
	memcpy(buffer, handle->object->data + start, *count);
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
	TEE_Result res = TEE_SUCCESS;

	if (!object)
		return TEE_SUCCESS;
	handle = allowed(object, TEE_DATA_FLAG_ACCESS_WRITE_META);
	res = begin_change(false);
	if (!res) {
		drop(handle->object);
		handle->object = NULL;
	}
	simulator_free(handle);
	save();
	return res;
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

static struct object *own_object_after(size_t number)
{
	for (struct object *each = objects; each; each = each->next)
		if (is_own(each) && each->number > number)
			return each;
	return NULL;
}

TEE_Result
TEE_StartPersistentObjectEnumerator(TEE_ObjectEnumHandle objectEnumerator,
				    uint32_t storageID __unused)
{
	objectEnumerator->position = 0;
	objectEnumerator->directory = directory;
	return own_object_after(0) ? TEE_SUCCESS : TEE_ERROR_ITEM_NOT_FOUND;
}

TEE_Result TEE_GetNextPersistentObject(TEE_ObjectEnumHandle objectEnumerator,
				       TEE_ObjectInfo *objectInfo,
				       void *objectID, size_t *objectIDLen)
{
	struct object *next = own_object_after(objectEnumerator->position);

	simulator_require(objectEnumerator->directory == directory,
			  "no enumeration after a file has failed to open");
	if (!next)
		return TEE_ERROR_ITEM_NOT_FOUND;
	objectEnumerator->position = next->number;
	if (next->record.damaged == DAMAGED_IN_3_18)
		return fail_as_3_18();
	if (next->record.damaged)
		return TEE_ERROR_CORRUPT_OBJECT;
	if (objectInfo)
		*objectInfo = (TEE_ObjectInfo){.objectType = TEE_TYPE_DATA,
					       .dataSize = next->record.size};
	memcpy(objectID, next->record.name, next->record.name_size);
	*objectIDLen = next->record.name_size;
	return TEE_SUCCESS;
}

/* OP-TEE's system calls, which the glue makes itself. */

static TEE_Result give_number(TEE_Result res, void *handle, uint32_t *number)
{
	size_t i = 0;

	if (res)
		return res;
	while (i < MOST_OPEN && opened[i])
		i++;
	simulator_require(i < MOST_OPEN, "that files are closed");
	opened[i] = handle;
	*number = i + 1;
	return TEE_SUCCESS;
}

static void *numbered(unsigned long number)
{
	simulator_require(number - 1 < MOST_OPEN && opened[number - 1],
			  "an open file");
	return opened[number - 1];
}

static void *take_numbered(unsigned long number)
{
	void *handle = numbered(number);

	opened[number - 1] = NULL;
	return handle;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
TEE_Result _utee_storage_obj_open(unsigned long storage_id,
				  const void *object_id, size_t object_id_len,
				  unsigned long flags, uint32_t *obj)
{
	TEE_ObjectHandle handle = TEE_HANDLE_NULL;
	TEE_Result res = TEE_OpenPersistentObject(
		storage_id, object_id, object_id_len, flags, &handle);

	return give_number(res, handle, obj);
}

TEE_Result _utee_storage_obj_create(unsigned long storage_id,
				    const void *object_id, size_t object_id_len,
				    unsigned long flags,
				    unsigned long attr __unused,
				    const void *data, size_t len, uint32_t *obj)
{
	TEE_ObjectHandle handle = TEE_HANDLE_NULL;
	TEE_Result res = TEE_CreatePersistentObject(
		storage_id, object_id, object_id_len, flags, TEE_HANDLE_NULL,
		data, len, &handle);

	return give_number(res, handle, obj);
}

TEE_Result _utee_cryp_obj_close(unsigned long obj)
{
	TEE_CloseObject(take_numbered(obj));
	return TEE_SUCCESS;
}

TEE_Result _utee_storage_obj_del(unsigned long obj)
{
	return TEE_CloseAndDeletePersistentObject1(take_numbered(obj));
}

TEE_Result _utee_storage_obj_read(unsigned long obj, void *data, size_t len,
				  uint64_t *count)
{
	return TEE_ReadObjectData(numbered(obj), data, len, count);
}

TEE_Result _utee_storage_obj_write(unsigned long obj, const void *data,
				   size_t len)
{
	struct handle *handle =
		allowed(numbered(obj), TEE_DATA_FLAG_ACCESS_WRITE);
	struct object *object = handle->object;
	TEE_Result res = begin_change(true);

	if (res)
		return res;
	simulator_require(handle->position <= object->record.size,
			  "a write that leaves no gap");
	if (handle->position + len > object->record.size)
		resize(object, handle->position + len);
	memcpy(object->data + handle->position, data, len);
	handle->position += len;
	save();
	return TEE_SUCCESS;
}

TEE_Result _utee_storage_obj_seek(unsigned long obj, int32_t offset,
				  unsigned long whence)
{
	simulator_require(whence == TEE_DATA_SEEK_SET, "a seek from the start");
	allowed(numbered(obj), 0)->position = offset;
	return TEE_SUCCESS;
}

TEE_Result _utee_storage_alloc_enum(uint32_t *obj_enum)
{
	TEE_ObjectEnumHandle handle = TEE_HANDLE_NULL;
	TEE_Result res = TEE_AllocatePersistentObjectEnumerator(&handle);

	return give_number(res, handle, obj_enum);
}

TEE_Result _utee_storage_free_enum(unsigned long obj_enum)
{
	TEE_FreePersistentObjectEnumerator(take_numbered(obj_enum));
	return TEE_SUCCESS;
}

TEE_Result _utee_storage_start_enum(unsigned long obj_enum,
				    unsigned long storage_id)
{
	return TEE_StartPersistentObjectEnumerator(numbered(obj_enum),
						   storage_id);
}

TEE_Result _utee_storage_next_enum(unsigned long obj_enum,
				   struct utee_object_info *info __unused,
				   void *obj_id, uint64_t *len)
{
	return TEE_GetNextPersistentObject(numbered(obj_enum), NULL, obj_id,
					   len);
}
/* NOLINTEND(bugprone-reserved-identifier) */
