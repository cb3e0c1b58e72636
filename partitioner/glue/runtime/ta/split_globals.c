/* The persistent globals are the fields of one file, so they change together.
 */
#include "split_storage.h"

/* Room for the fields of globals that an earlier version had. */
#define SPARE 4096

static const struct split_place place = {.name = "globals", .name_size = 7};
static char file[SPLIT_FILE_HEADER + SPLIT_GLOBALS * SPLIT_FIELD_HEADER +
		 SPLIT_GLOBAL_BYTES + SPARE] SPLIT_ALIGNED;
static bool unsaved;

static bool load_field(uint64_t tag, const char *bytes, size_t size)
{
	for (size_t i = 0; i < SPLIT_GLOBALS; i++) {
		struct split_global global = split_describe_global(i);

		if (global.tag == tag && global.size != size)
			return false;
		if (global.tag == tag)
			split_copy(global.bytes, bytes, size);
	}
	return true;
}

TEE_Result split_load_globals(void)
{
	size_t end = sizeof(file);
	size_t at = SPLIT_FILE_HEADER;
	TEE_Result res = split_read_file(&place, file, &end);

	while (!res && at + SPLIT_FIELD_HEADER <= end) {
		uint64_t tag = split_get(file + at, 4);
		size_t size = split_get(file + at + 4, 4);

		at += SPLIT_FIELD_HEADER;
		if (size > end - at || !load_field(tag, file + at, size))
			res = TEE_ERROR_CORRUPT_OBJECT;
		at += size;
	}
	if (!res && at != end)
		res = TEE_ERROR_CORRUPT_OBJECT;
	split_wipe(file, sizeof(file));
	return res == TEE_ERROR_ITEM_NOT_FOUND ? TEE_SUCCESS : res;
}

/*
 * It saves even if nothing changed. Otherwise a host that blocks storage would
 * learn from the error whether a secret had changed a global.
 */
TEE_Result split_save_globals(void)
{
	TEE_Result res = TEE_SUCCESS;
	size_t at = SPLIT_FILE_HEADER;

	for (size_t i = 0; i < SPLIT_GLOBALS; i++) {
		struct split_global global = split_describe_global(i);

		at = split_put_field(file, at, global.tag, global.size);
		split_copy(file + at, global.bytes, global.size);
		at += global.size;
	}
	res = split_write_file(&place, file, at, TEE_DATA_FLAG_OVERWRITE);
	split_wipe(file, at);
	unsaved = res != TEE_SUCCESS;
	return unsaved ? TEE_ERROR_STORAGE_NOT_AVAILABLE : TEE_SUCCESS;
}

TEE_Result split_settle_globals(void)
{
	return unsaved ? split_save_globals() : TEE_SUCCESS;
}
