/*
 * The index: one file with a record for each object. OP-TEE opens every file
 * that it enumerates, so that is done only to build the index again.
 */
#include <string.h>

#include "split_files.h"

/* A record is an enum split_presence, the identifier's size and its bytes. */
#define RECORD (2 + SPLIT_ID_MAX)
#define RECORDS_AT_ONCE 62

static void put_record(char *record, enum split_presence presence,
		       const struct split_id *id)
{
	split_wipe(record, RECORD);
	if (presence == SPLIT_ABSENT)
		return;
	record[0] = (char)presence;
	record[1] = (char)id->size;
	split_copy(record + 2, id->bytes, id->size);
}

static TEE_Result write_record(struct split_file *index, size_t slot,
			       enum split_presence presence,
			       const struct split_id *id)
{
	char record[RECORD] = {0};

	put_record(record, presence, id);
	return split_patch(index, SPLIT_HEADER + slot * RECORD, record, RECORD);
}

TEE_Result split_mark(struct split_search *search, enum split_presence presence)
{
	return write_record(&search->index, search->slot, presence,
			    &search->id);
}

/* Its header says that it is no index until the last step. */
TEE_Result split_build_index(void)
{
	static char records[RECORDS_AT_ONCE * RECORD];
	struct split_id id = split_own_file("index");
	struct split_file index = {.res = split_clear_index()};
	struct split_walk walk = {0};
	size_t written = SPLIT_HEADER;
	size_t held = 0;

	if (!index.res)
		split_open_file(&index, &id, true);
	for (bool more = true; more && !index.res;) {
		more = split_next_file(&walk);
		if (more && split_is_object(&walk.id)) {
			put_record(records + held, SPLIT_PRESENT, &walk.id);
			held += RECORD;
		}
		if (held == sizeof(records) || (held && !more)) {
			split_patch(&index, written, records, held);
			written += held;
			held = 0;
		}
	}
	split_end_walk(&walk);
	if (!walk.res)
		split_set_form(&index, SPLIT_FORM_INDEX);
	split_close_file(&index);
	return walk.res ? walk.res : index.res;
}

/* The object's own file says how a store or a delete that was cut off ended. */
static TEE_Result resolve(const struct split_id *id, uint64_t *presence)
{
	struct split_file file = {0};
	TEE_Result res = split_open_file(&file, id, false);

	split_close_file(&file);
	*presence = split_is_gone(res) ? SPLIT_ABSENT : SPLIT_PRESENT;
	return split_is_gone(res) || res == TEE_ERROR_BAD_FORMAT ? TEE_SUCCESS
								 : res;
}

static void consider(struct split_search *search, const struct split_id *id,
		     size_t slot)
{
	size_t name_size = id->size - SPLIT_ID_PREFIX;
	uint64_t place = search->count - search->skip;

	if (memcmp(id->bytes, search->id.bytes, SPLIT_ID_PREFIX) != 0)
		return;
	if (id->size == search->id.size &&
	    !memcmp(id->bytes, search->id.bytes, id->size)) {
		search->is_listed = true;
		search->slot = slot;
	}
	if (search->count++ >= search->skip && place < search->room) {
		search->names[place][0] = (char)name_size;
		split_copy(search->names[place] + 1,
			   id->bytes + SPLIT_ID_PREFIX, SPLIT_NAME_MAX);
	}
}

static TEE_Result scan(struct split_search *search)
{
	struct split_file *index = &search->index;
	struct split_id id = {0};
	struct split_id doubted = {0};
	size_t slot = 0;
	size_t doubted_slot = 0;
	uint64_t outcome = SPLIT_IN_DOUBT;
	TEE_Result res = TEE_SUCCESS;

	search->is_listed = false;
	search->count = 0;
	search->slot = SIZE_MAX;
	for (; !res && split_has_more(index); slot++) {
		uint64_t presence = split_take(index, 1);

		id.size = split_take(index, 1);
		split_take_bytes(index, id.bytes, SPLIT_ID_MAX);
		if (presence &&
		    (id.size > SPLIT_ID_MAX || !split_is_object(&id)))
			return TEE_ERROR_BAD_FORMAT;
		if (presence == SPLIT_IN_DOUBT) {
			res = resolve(&id, &presence);
			outcome = presence;
			doubted = id;
			doubted_slot = slot;
		}
		if (presence)
			consider(search, &id, slot);
		else if (search->slot == SIZE_MAX)
			search->slot = slot;
	}
	if (search->slot == SIZE_MAX)
		search->slot = slot;
	if (res || index->res)
		return res ? res : index->res;
	/* The answer stands even if this fails. */
	if (outcome != SPLIT_IN_DOUBT)
		write_record(index, doubted_slot, outcome, &doubted);
	return TEE_SUCCESS;
}

static TEE_Result open_and_scan(struct split_search *search)
{
	struct split_id id = split_own_file("index");
	struct split_file *index = &search->index;
	TEE_Result res = split_open_file(index, &id, true);

	if (!res && index->form != SPLIT_FORM_INDEX)
		res = TEE_ERROR_BAD_FORMAT;
	if (!res && index->state != split_state_number)
		res = SPLIT_ERROR_STATE_LOST;
	if (!res)
		res = scan(search);
	if (res)
		split_close_file(index);
	return res;
}

TEE_Result split_search_index(struct split_search *search)
{
	TEE_Result res = open_and_scan(search);

	if (!split_is_gone(res) && res != TEE_ERROR_BAD_FORMAT)
		return res;
	/* Storage may have been wiped while the TA ran, and its state too. */
	res = res == TEE_ERROR_ITEM_NOT_FOUND ? split_rewrite_state()
					      : TEE_SUCCESS;
	if (!res)
		res = split_build_index();
	if (res == TEE_ERROR_CORRUPT_OBJECT)
		return res;
	if (!res)
		res = open_and_scan(search);
	return split_is_gone(res) ? TEE_ERROR_STORAGE_NOT_AVAILABLE : res;
}
