/*
 * Names, reads and writes the files of secure storage. It makes OP-TEE's system
 * calls itself: the GlobalPlatform functions around them panic on an I/O error,
 * which a client can cause by being killed during a call.
 */
#include <string.h>
#include <utee_syscalls.h>

#include "split.h"
#include "split_files.h"

#define MAGIC 0x544c5053 /* "SPLT" */
#define VERSION 2
#define AT_VERSION 4
#define AT_FORM 6
#define AT_STATE 8

#define AT_LOGIN 4
#define AT_UUID 8
#define LOGIN_SERVICE 0xffffffff /* no client has it */

/* A directory that is itself damaged fails for ever at the same place. */
#define MOST_DAMAGED 65536

/*
 * Before 4.3, a file that fails to open frees the directory that an enumeration
 * is reading. The dev kit's release stands for that of the core.
 */
#if defined(SPLIT_SIMULATOR) ||                                                \
	(defined(OPTEE_REVISION_MAJOR) &&                                      \
	 100 * OPTEE_REVISION_MAJOR + OPTEE_REVISION_MINOR >= 403)
#define CAN_PASS_DAMAGE true
#else
#define CAN_PASS_DAMAGE SPLIT_IN_RPMB
#endif

/* The last bytes that were read. OP-TEE decrypts this many for any read. */
static char chunk[4096] SPLIT_ALIGNED;
static const struct split_file *chunk_file;
static size_t chunk_start, chunk_size;

/* Before 3.20 a wrong hash gives this, and the file is not removed. */
static bool is_kept_damage(TEE_Result res)
{
	return res == TEE_ERROR_SECURITY && !SPLIT_IN_RPMB;
}

static TEE_Result plain(TEE_Result res)
{
	if (is_kept_damage(res))
		return TEE_ERROR_CORRUPT_OBJECT;
	switch (res) {
	case TEE_SUCCESS:
	case TEE_ERROR_ITEM_NOT_FOUND:
	case TEE_ERROR_ACCESS_CONFLICT:
	case TEE_ERROR_OUT_OF_MEMORY:
	case TEE_ERROR_STORAGE_NO_SPACE:
		return res;
	case TEE_ERROR_CORRUPT_OBJECT:
	case TEE_ERROR_BAD_FORMAT:
	case TEE_ERROR_NO_DATA:
		return TEE_ERROR_CORRUPT_OBJECT;
	default:
		return TEE_ERROR_STORAGE_NOT_AVAILABLE;
	}
}

/* Where no name is looked up, "not found" means the storage itself. */
static TEE_Result of_access(TEE_Result res)
{
	if (res != TEE_ERROR_ITEM_NOT_FOUND)
		return plain(res);
	return SPLIT_IN_RPMB ? SPLIT_ERROR_NO_RPMB
			     : TEE_ERROR_STORAGE_NOT_AVAILABLE;
}

/* A name that is too long counts as empty. */
struct split_id split_identify(const struct split_place *place)
{
	const TEE_Identity *owner = place->owner;
	size_t size = place->name_size > SPLIT_NAME_MAX ? 0 : place->name_size;
	struct split_id id = {.size = SPLIT_ID_PREFIX + size};

	split_put(id.bytes, 4, place->format ? place->format->tag : 0);
	split_put(id.bytes + AT_LOGIN, 4, owner ? owner->login : LOGIN_SERVICE);
	if (owner)
		split_copy(id.bytes + AT_UUID, (const char *)&owner->uuid, 16);
	split_copy(id.bytes + SPLIT_ID_PREFIX, place->name, size);
	return id;
}

struct split_id split_own_file(const char *name)
{
	struct split_place place = {.name = name, .name_size = strlen(name)};

	return split_identify(&place);
}

void split_draw_number(void)
{
	TEE_GenerateRandom(&split_state_number, 8);
	SPLIT_DECLASSIFY(&split_state_number, 8, "it only names the state");
	split_state_number |= 1;
}

bool split_is_object(const struct split_id *id)
{
	return id->size > SPLIT_ID_PREFIX && split_get(id->bytes, 4);
}

static void forget_chunk(void)
{
	split_wipe(chunk, chunk_size);
	chunk_file = NULL;
	chunk_size = 0;
}

void split_close_file(struct split_file *file)
{
	if (file->is_open)
		_utee_cryp_obj_close(file->handle);
	file->is_open = false;
	forget_chunk();
}

/* OP-TEE may have closed the handle, and may give its number out again. */
static TEE_Result note(struct split_file *file, TEE_Result res)
{
	if (res && !file->res) {
		file->res = res;
		split_close_file(file);
	}
	return file->res;
}

static TEE_Result seek(struct split_file *file, size_t position)
{
	if (file->res)
		return file->res;
	return note(file, of_access(_utee_storage_obj_seek(file->handle,
							   (int32_t)position,
							   TEE_DATA_SEEK_SET)));
}

bool split_has_more(struct split_file *file)
{
	uint64_t size = 0;
	TEE_Result res = TEE_SUCCESS;

	if (chunk_file == file && file->position - chunk_start < chunk_size)
		return true;
	if (chunk_file == file && chunk_size < sizeof(chunk) &&
	    file->position == chunk_start + chunk_size)
		return false;
	forget_chunk();
	if (seek(file, file->position))
		return false;
	res = _utee_storage_obj_read(file->handle, chunk, sizeof(chunk), &size);
	chunk_file = file;
	chunk_start = file->position;
	chunk_size = res ? sizeof(chunk) : size;
	return !note(file, of_access(res)) && size;
}

void split_take_bytes(struct split_file *file, char *bytes, size_t size)
{
	while (size && split_has_more(file)) {
		size_t at = file->position - chunk_start;
		size_t part = size < chunk_size - at ? size : chunk_size - at;

		split_copy(bytes, chunk + at, part);
		file->position += part;
		bytes += part;
		size -= part;
	}
	if (size) {
		split_wipe(bytes, size);
		note(file, TEE_ERROR_BAD_FORMAT);
	}
}

uint64_t split_take(struct split_file *file, size_t size)
{
	char bytes[8] = {0};

	split_take_bytes(file, bytes, size);
	return split_get(bytes, size);
}

TEE_Result split_open_file(struct split_file *file, const struct split_id *id,
			   bool writes)
{
	unsigned long flags = TEE_DATA_FLAG_ACCESS_READ |
			      (writes ? TEE_DATA_FLAG_ACCESS_WRITE : 0);
	uint64_t magic = 0;

	*file = (struct split_file){0};
	file->res = plain(_utee_storage_obj_open(
		SPLIT_STORAGE, id->bytes, id->size, flags, &file->handle));
	file->is_open = !file->res;
	magic = split_take(file, 4);
	file->version = split_take(file, 2);
	file->form = split_take(file, 2);
	if (file->version == VERSION)
		file->state = split_take(file, 8);
	if (magic != MAGIC || !file->version || file->version > VERSION)
		note(file, TEE_ERROR_BAD_FORMAT);
	return file->res;
}

TEE_Result split_patch(struct split_file *file, size_t position,
		       const char *bytes, size_t size)
{
	forget_chunk();
	if (seek(file, position))
		return file->res;
	return note(file, of_access(_utee_storage_obj_write(file->handle, bytes,
							    size)));
}

static void put_header(char *bytes, enum split_form form)
{
	split_put(bytes, 4, MAGIC);
	split_put(bytes + AT_VERSION, 2, VERSION);
	split_put(bytes + AT_FORM, 2, form);
	split_put(bytes + AT_STATE, 8, split_state_number);
}

TEE_Result split_set_form(struct split_file *file, enum split_form form)
{
	char header[SPLIT_HEADER] = {0};

	put_header(header, form);
	return split_patch(file, 0, header, sizeof(header));
}

static TEE_Result open_to_remove(const struct split_id *id, uint32_t *handle)
{
	return _utee_storage_obj_open(SPLIT_STORAGE, id->bytes, id->size,
				      TEE_DATA_FLAG_ACCESS_WRITE_META, handle);
}

static bool is_damage_in_the_way(const struct split_id *id)
{
	uint32_t handle = 0;
	TEE_Result res = open_to_remove(id, &handle);

	if (!res)
		_utee_cryp_obj_close(handle);
	return is_kept_damage(res);
}

static TEE_Result create(const struct split_id *id, unsigned long flags,
			 const char *bytes, size_t size, uint32_t *handle)
{
	return _utee_storage_obj_create(SPLIT_STORAGE, id->bytes, id->size,
					flags, 0, bytes, size, handle);
}

TEE_Result split_write_file(const struct split_id *id, enum split_form form,
			    char *bytes, size_t size, bool replace)
{
	uint32_t handle = 0;
	TEE_Result res = TEE_SUCCESS;

	put_header(bytes, form);
	res = create(id, replace ? TEE_DATA_FLAG_OVERWRITE : 0, bytes, size,
		     &handle);
	if (res == TEE_ERROR_ACCESS_CONFLICT && is_damage_in_the_way(id))
		res = create(id, TEE_DATA_FLAG_OVERWRITE, bytes, size, &handle);
	if (!res)
		_utee_cryp_obj_close(handle);
	return of_access(res);
}

TEE_Result split_remove_file(const struct split_id *id)
{
	uint32_t handle = 0;
	TEE_Result res = open_to_remove(id, &handle);

	/* OP-TEE removes a damaged file on opening, or else lets it be
	 * replaced. */
	if (is_kept_damage(res))
		res = of_access(create(id,
				       TEE_DATA_FLAG_OVERWRITE |
					       TEE_DATA_FLAG_ACCESS_WRITE_META,
				       NULL, 0, &handle));
	else if (res)
		return plain(res) == TEE_ERROR_CORRUPT_OBJECT ? TEE_SUCCESS
							      : plain(res);
	return res ? res : of_access(_utee_storage_obj_del(handle));
}

static TEE_Result step(struct split_walk *walk)
{
	uint64_t info[8] = {0}; /* its type differs between releases */
	uint64_t size = SPLIT_ID_MAX;
	TEE_Result res = TEE_SUCCESS;

	for (size_t i = 0; i < MOST_DAMAGED; i++) {
		res = _utee_storage_next_enum(walk->handle, (void *)info,
					      walk->id.bytes, &size);
		if (plain(res) != TEE_ERROR_CORRUPT_OBJECT ||
		    !CAN_PASS_DAMAGE || is_kept_damage(res))
			break;
	}
	walk->id.size = size;
	return plain(res);
}

bool split_next_file(struct split_walk *walk)
{
	TEE_Result res = TEE_SUCCESS;

	if (!walk->is_open) {
		res = plain(_utee_storage_alloc_enum(&walk->handle));
		walk->is_open = !res;
		if (!res)
			res = plain(_utee_storage_start_enum(walk->handle,
							     SPLIT_STORAGE));
	}
	if (!res)
		res = step(walk);
	walk->res = res == TEE_ERROR_ITEM_NOT_FOUND ? TEE_SUCCESS : res;
	return !res;
}

void split_end_walk(struct split_walk *walk)
{
	if (walk->is_open)
		_utee_storage_free_enum(walk->handle);
	walk->is_open = false;
}
