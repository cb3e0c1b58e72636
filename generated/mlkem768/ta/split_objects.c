/* Stored objects. Each is a file of its own, with a record in the index. */
#include <string.h>

#include "split_files.h"

#define REMEMBERED 256

/* The names that were last listed, so that the next page needs no file. */
static struct {
	bool is_current;
	struct split_id prefix;
	uint64_t skip;
	size_t count; /* of all, and not only these */
	char names[REMEMBERED][1 + SPLIT_NAME_MAX];
} listed;

static TEE_Result begin(const struct split_id *id, bool creates)
{
	TEE_Result res = TEE_ERROR_BAD_PARAMETERS;

	if (split_is_object(id))
		res = split_use_storage(creates);
	return !res && split_is_blank ? TEE_ERROR_ITEM_NOT_FOUND : res;
}

static TEE_Result write_object(const struct split_place *place,
			       const char *object, bool replace)
{
	struct split_id id = split_identify(place);

	return split_write_fields(&id, SPLIT_FORM_OBJECT, 0, place->format,
				  object, replace);
}

TEE_Result split_replace(const struct split_place *place, const char *object)
{
	return write_object(place, object, true);
}

static TEE_Result add(struct split_search *search,
		      const struct split_place *place, const char *object)
{
	TEE_Result res = TEE_SUCCESS;

	/* If its file is lost, only a client may put another in its place. */
	if (search->is_listed)
		return place->owner ? write_object(place, object, false)
				    : TEE_ERROR_ACCESS_CONFLICT;
	if (search->count >= place->format->limit)
		return SPLIT_ERROR_QUOTA;
	res = split_mark(search, SPLIT_IN_DOUBT);
	if (!res)
		res = write_object(place, object, false);
	if (!res || res == TEE_ERROR_ACCESS_CONFLICT)
		split_mark(search, SPLIT_PRESENT);
	return res;
}

TEE_Result split_store(const struct split_place *place, const char *object)
{
	struct split_search search = {.id = split_identify(place)};
	TEE_Result res = begin(&search.id, true);

	listed.is_current = false;
	if (!res)
		res = split_search_index(&search);
	if (!res)
		res = add(&search, place, object);
	split_close_file(&search.index);
	return res;
}

/* OP-TEE removes a damaged file when it meets it, but the index remembers. */
static TEE_Result why_missing(const struct split_id *id)
{
	struct split_search search = {.id = *id};
	TEE_Result res = split_search_index(&search);

	split_close_file(&search.index);
	if (res)
		return res;
	return search.is_listed ? TEE_ERROR_CORRUPT_OBJECT
				: TEE_ERROR_ITEM_NOT_FOUND;
}

TEE_Result split_load(const struct split_place *place, char *object,
		      bool *migrated)
{
	const struct split_format *format = place->format;
	struct split_id id = split_identify(place);
	struct split_file file = {0};
	size_t version = 0;
	TEE_Result res = begin(&id, false);

	if (res)
		return res;
	res = split_open_file(&file, &id, false);
	if (res == TEE_ERROR_ITEM_NOT_FOUND)
		return why_missing(&id);
	/* With no globals to stop it, a TA of format 1 may have run since. */
	if (!res && file.version == 1 &&
	    (!SPLIT_GLOBALS || split_is_migrating())) {
		split_close_file(&file);
		listed.is_current = false;
		res = split_clear_index();
		res = res ? res : split_adopt(&id);
		res = res ? res : split_open_file(&file, &id, false);
	}
	if (!res && file.state != split_state_number)
		res = SPLIT_ERROR_STATE_LOST;
	if (!res && file.form > SPLIT_FORM_UNNAMED)
		res = TEE_ERROR_BAD_FORMAT;
	if (!res)
		res = split_read_fields(&file, format, object, NULL, &version);
	split_close_file(&file);
	*migrated = !res && version;
	if (*migrated)
		res = split_run_migration(format, version, object, split_old);
	split_wipe(split_old, sizeof(split_old));
	if (res)
		split_wipe(object, format->schemas->size);
	return res;
}

TEE_Result split_delete(const struct split_place *place)
{
	struct split_search search = {.id = split_identify(place)};
	struct split_id index = split_own_file("index");
	TEE_Result res = begin(&search.id, false);

	listed.is_current = false;
	if (res)
		return res;
	res = split_search_index(&search);
	/* This may be the damaged file that keeps the index from being built.
	 */
	if (res == TEE_ERROR_CORRUPT_OBJECT)
		return split_remove_file(&search.id);
	if (!res && search.is_listed)
		res = split_mark(&search, SPLIT_IN_DOUBT);
	/* A full disk must not stop a delete, and the index can be built. */
	if (res == TEE_ERROR_STORAGE_NO_SPACE) {
		res = split_remove_file(&index);
		res = res == TEE_ERROR_ITEM_NOT_FOUND ? TEE_SUCCESS : res;
	}
	if (!res)
		res = split_remove_file(&search.id);
	if (res == TEE_ERROR_ITEM_NOT_FOUND && search.is_listed)
		res = TEE_SUCCESS;
	if (!res && search.is_listed)
		split_mark(&search, SPLIT_ABSENT);
	split_close_file(&search.index);
	return res;
}

/* The index is built afresh, so a power cut on the way leaves it true. */
TEE_Result split_delete_kind(const struct split_place *place)
{
	struct split_id prefix = split_identify(place);
	struct split_walk walk = {0};
	TEE_Result res = split_use_storage(true);

	listed.is_current = false;
	res = res ? res : split_clear_index();
	while (!res && split_next_file(&walk))
		if (split_is_object(&walk.id) &&
		    !memcmp(walk.id.bytes, prefix.bytes, sizeof(uint32_t)))
			res = split_remove_file(&walk.id);
	split_end_walk(&walk);
	res = res ? res : walk.res;
	return res ? res : split_build_index();
}

static TEE_Result remember(const struct split_id *prefix, uint64_t skip)
{
	struct split_search search = {.id = *prefix,
				      .names = listed.names,
				      .skip = skip,
				      .room = REMEMBERED};
	TEE_Result res = split_use_storage(false);

	if (!res && !split_is_blank)
		res = split_search_index(&search);
	split_close_file(&search.index);
	listed.is_current = !res;
	listed.prefix = *prefix;
	listed.skip = skip;
	listed.count = search.count;
	return res;
}

TEE_Result split_list(const struct split_place *place, uint64_t skip,
		      char *records, size_t *count)
{
	struct split_id prefix = split_identify(place);
	size_t room = *count;
	TEE_Result res = TEE_SUCCESS;

	if (!skip || !listed.is_current || skip < listed.skip ||
	    skip - listed.skip > REMEMBERED - room ||
	    memcmp(prefix.bytes, listed.prefix.bytes, SPLIT_ID_PREFIX) != 0)
		res = remember(&prefix, skip);
	for (*count = 0; !res && *count < room && skip < listed.count; ++*count)
		split_copy(records + *count * SPLIT_NAME_RECORD,
			   listed.names[skip++ - listed.skip],
			   1 + SPLIT_NAME_MAX);
	return res;
}
