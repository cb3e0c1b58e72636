/*
 * The state: the persistent globals, and a random number that every other file
 * bears. An object is of no use without its state, so losing the globals cannot
 * unlock it. There are two copies, so that losing one file loses nothing.
 */
#include "split_files.h"

/* The first is format 1's name, so that a TA of that format refuses to run. */
static const char *const names[2] = {"globals", "globals2"};

uint64_t split_state_number;
bool split_is_blank;

static bool started, unsaved;
static enum split_form form;
static uint64_t generation;
/* The copy that may be stale or damaged. The other is never written first. */
static size_t weak;

/* The globals end to end: as they were last saved, and for work in hand. */
static char saved[SPLIT_GLOBAL_BYTES + 1] SPLIT_ALIGNED;
static char values[SPLIT_GLOBAL_BYTES + 1] SPLIT_ALIGNED;

static void gather(char *to)
{
	for (size_t i = 0; i != SPLIT_GLOBALS; i++) {
		struct split_global global = split_describe_global(i);

		split_copy(to, global.bytes, global.size);
		to += global.size;
	}
}

static void scatter(const char *from)
{
	for (size_t i = 0; i != SPLIT_GLOBALS; i++) {
		struct split_global global = split_describe_global(i);

		split_copy(global.bytes, from, global.size);
		from += global.size;
	}
}

static TEE_Result write_weak(const char *globals, bool replace)
{
	struct split_id id = split_own_file(names[weak]);
	TEE_Result res = split_write_fields(
		&id, form, generation, &split_state_format, globals, replace);

	weak ^= !res;
	return res;
}

static TEE_Result write_both(const char *globals)
{
	TEE_Result res = TEE_SUCCESS;

	generation++;
	res = write_weak(globals, true);
	return res ? res : write_weak(globals, true);
}

static TEE_Result write_empty_index(bool replace)
{
	struct split_id id = split_own_file("index");
	char header[SPLIT_HEADER] = {0};

	return split_write_file(&id, SPLIT_FORM_NO_INDEX, header,
				sizeof(header), replace);
}

TEE_Result split_clear_index(void)
{
	return write_empty_index(true);
}

TEE_Result split_rewrite_state(void)
{
	return write_both(saved);
}

/* An attempt that reported failure may have written the copy all the same. */
static bool is_weak_ours(void)
{
	struct split_id id = split_own_file(names[weak]);
	struct split_file file = {0};

	split_open_file(&file, &id, false);
	split_close_file(&file);
	return !file.res && file.state == split_state_number;
}

/* It replaces no state, even one that the host has hidden from the TA. */
static TEE_Result establish(const char *globals)
{
	TEE_Result res = TEE_SUCCESS;

	generation = 1;
	res = write_weak(globals, false);
	if (res == TEE_ERROR_ACCESS_CONFLICT)
		res = is_weak_ours() ? write_weak(globals, true)
				     : TEE_ERROR_STORAGE_NOT_AVAILABLE;
	if (!res)
		res = write_weak(globals, true);
	/* The index shows that there was a state, even if no object does. */
	if (!res)
		res = write_empty_index(true);
	split_is_blank &= res != TEE_SUCCESS;
	return res;
}

static TEE_Result decode(struct split_file *file, size_t *version)
{
	TEE_Result res = split_read_fields(file, &split_state_format, values,
					   saved, version);

	if (res)
		return res;
	scatter(values);
	if (*version)
		res = split_run_migration(&split_state_format, *version, NULL,
					  split_old);
	split_wipe(split_old, sizeof(split_old));
	gather(values);
	return res;
}

/* Gives the format of what else is stored, or 0, and the state that it names.
 */
static TEE_Result survey(uint64_t *version)
{
	struct split_id index = split_own_file("index");
	struct split_walk walk = {0};
	struct split_file file = {0};
	TEE_Result res = split_open_file(&file, &index, false);

	split_close_file(&file);
	if (res && !split_is_gone(res))
		return res;
	*version = res == TEE_ERROR_ITEM_NOT_FOUND ? 0 : 2;
	res = TEE_SUCCESS;
	while (!res && !file.state && *version != 1 && split_next_file(&walk)) {
		if (!split_is_object(&walk.id))
			continue;
		res = split_open_file(&file, &walk.id, false);
		split_close_file(&file);
		if (!res && file.version > *version)
			*version = file.version;
		if (split_is_gone(res) || res == TEE_ERROR_BAD_FORMAT)
			res = TEE_SUCCESS;
	}
	split_end_walk(&walk);
	split_state_number = file.state;
	return res ? res : walk.res;
}

static TEE_Result start_without_state(bool saw_damage, bool reset_if_lost)
{
	uint64_t version = 0;
	TEE_Result res = survey(&version);
	bool lost = SPLIT_GLOBALS && (saw_damage || version > 1);

	if (res)
		return res;
	if (lost && !reset_if_lost) {
		/* OP-TEE has removed what was damaged: leave a sign of it. */
		write_empty_index(false);
		return SPLIT_ERROR_STATE_LOST;
	}
	/* With no globals, nothing was lost but the number. */
	if (lost || !split_state_number)
		split_draw_number();
	weak = 0;
	form = version ? SPLIT_FORM_MIGRATING : SPLIT_FORM_STATE;
	if (lost)
		form = SPLIT_FORM_RESETTING;
	/* Only a write can tell empty RPMB from none. */
	split_is_blank = form == SPLIT_FORM_STATE && !SPLIT_IN_RPMB;
	return split_is_blank ? TEE_SUCCESS : establish(values);
}

/* Reads to the end, so that damage anywhere shows. Gives its generation. */
static uint64_t inspect(struct split_file *file, size_t copy)
{
	struct split_id id = split_own_file(names[copy]);
	uint64_t found = 0;
	size_t start = 0;

	if (!split_open_file(file, &id, false) && file->version > 1)
		found = split_take(file, 8);
	start = file->position;
	while (split_has_more(file))
		file->position++;
	file->position = start;
	return file->res ? 0 : found + 1;
}

static TEE_Result load(bool reset_if_lost)
{
	struct split_file files[2] = {{0}};
	uint64_t first = inspect(&files[0], 0);
	uint64_t second = inspect(&files[1], 1);
	struct split_file *best = &files[second > first];
	struct split_file *other = &files[second <= first];
	size_t version = 0;
	TEE_Result res = best->res;

	/* A later format is not damage, and must not be replaced. */
	if (other->res == TEE_ERROR_BAD_FORMAT ||
	    (split_is_gone(res) && !split_is_gone(other->res)))
		res = other->res;
	else if (split_is_gone(res))
		return start_without_state(
			res == TEE_ERROR_CORRUPT_OBJECT ||
				other->res == TEE_ERROR_CORRUPT_OBJECT,
			reset_if_lost);
	if (!res)
		res = decode(best, &version);
	split_close_file(best);
	split_close_file(other);
	if (res)
		return res;

	weak = other - files;
	if (best->version == 1) {
		split_draw_number();
		form = SPLIT_FORM_MIGRATING;
		/*
		 * The old file goes first. While it is there the old TA can
		 * run, and what that saves must not lose to a copy of ours.
		 */
		weak = 0;
		generation = 0;
		res = write_both(values);
		return res ? res : write_empty_index(true);
	}
	split_state_number = best->state;
	form = best->form;
	generation = (first > second ? first : second) - 1;
	if (first != second || version)
		res = write_both(values);
	unsaved = res != TEE_SUCCESS;
	return form == SPLIT_FORM_STATE ? TEE_SUCCESS : res;
}

/* Files that an external of the service wrote for itself are left alone. */
static TEE_Result discard(const struct split_id *id)
{
	struct split_file file = {0};
	TEE_Result res = split_open_file(&file, id, false);

	split_close_file(&file);
	if (split_is_gone(res) || res == TEE_ERROR_BAD_FORMAT)
		return TEE_SUCCESS;
	return res ? res : split_remove_file(id);
}

/* The state says that this is due until it is done, so a power cut is safe. */
static TEE_Result finish_objects(void)
{
	struct split_walk walk = {0};
	TEE_Result res = TEE_SUCCESS;

	while (!res && split_next_file(&walk))
		if (split_is_object(&walk.id))
			res = form == SPLIT_FORM_MIGRATING
				      ? split_adopt(&walk.id)
				      : discard(&walk.id);
	split_end_walk(&walk);
	if (res || (walk.res && walk.res != TEE_ERROR_CORRUPT_OBJECT))
		return res ? res : walk.res;
	/* The rest are migrated as they are loaded, and at a later start. */
	if (walk.res && form == SPLIT_FORM_MIGRATING)
		return TEE_SUCCESS;
#if SPLIT_STORED_KINDS
	res = walk.res ? write_empty_index(true) : split_build_index();
#else
	res = write_empty_index(true);
#endif
	form = SPLIT_FORM_STATE;
	return res ? res : write_both(values);
}

bool split_is_migrating(void)
{
	return form == SPLIT_FORM_MIGRATING;
}

TEE_Result split_start_storage(bool reset_if_lost)
{
	TEE_Result res = TEE_SUCCESS;

	if (started)
		return TEE_SUCCESS;
	gather(saved);
	gather(values);
	res = load(reset_if_lost);
	if (!res && form != SPLIT_FORM_STATE)
		res = finish_objects();
	started = !res;
	if (started)
		split_copy(saved, values, sizeof(saved));
	else
		scatter(saved);
	split_wipe(values, sizeof(values));
	return res;
}

TEE_Result split_use_storage(bool writes)
{
#if SPLIT_GLOBALS
	TEE_Result res = TEE_SUCCESS; /* or no session would be open */
#else
	TEE_Result res = split_start_storage(false);
#endif

	return !res && writes && split_is_blank ? establish(saved) : res;
}

/* The other copy is whole and older, so removing this one takes it back. */
static void take_back(size_t copy)
{
	struct split_id id = split_own_file(names[copy]);

	split_remove_file(&id);
	weak = copy;
}

/*
 * It saves even if nothing changed. Otherwise a host that blocks storage would
 * learn from the error whether a secret had changed a global.
 */
TEE_Result split_save_globals(bool undo)
{
	TEE_Result res = split_use_storage(true);
	size_t first = weak;

	gather(values);
	if (!res)
		res = write_both(values);
	if (!res)
		split_copy(saved, values, sizeof(saved));
	if (res && undo)
		scatter(saved);
	if (res == TEE_ERROR_STORAGE_NO_SPACE && undo && weak != first)
		take_back(first);
	split_wipe(values, sizeof(values));
	unsaved = res != TEE_SUCCESS;
	return unsaved ? TEE_ERROR_STORAGE_NOT_AVAILABLE : TEE_SUCCESS;
}

TEE_Result split_settle_globals(void)
{
	return unsaved ? split_save_globals(false) : TEE_SUCCESS;
}

bool split_globals_changed(void)
{
	char difference = 0;

	gather(values);
	for (size_t i = 0; i != SPLIT_GLOBAL_BYTES; i++)
		difference = (char)(difference | (values[i] ^ saved[i]));
	split_wipe(values, sizeof(values));
	return unsaved || difference;
}
