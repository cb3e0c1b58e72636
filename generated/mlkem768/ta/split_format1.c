/* Reads format 1, which has no names and no state, and brings it up to date. */
#include "split_files.h"

/* Gives false at the end of the file, and leaves it open for another try. */
static bool take_all(struct split_file *file, char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (!split_has_more(file))
			return false;
		split_take_bytes(file, bytes + i, 1);
	}
	return true;
}

/* What lies between today's fields may have been a secret. */
static void clear_padding(const struct split_schema *schema, char *bytes)
{
	for (const struct split_range *each = schema->padding;
	     each && each->size; each++)
		split_wipe(bytes + each->start, each->size);
}

/* An object is its stored bytes, end to end. Only their number is known. */
bool split_read_unnamed(struct split_file *file,
			const struct split_format *format,
			const struct split_schema *old, char *object)
{
	const struct split_schema *schema = old ? old : format->schemas;
	char *bytes = old ? split_old : object;

	for (const struct split_range *each = schema->positions;
	     each && each->size; each++)
		if (!take_all(file, bytes + each->start, each->size))
			return false;
	clear_padding(schema, bytes);
	for (size_t i = 0; old && old->fields[i].name; i++)
		split_pass_on(format, &old->fields[i], object);
	return schema->positions && !split_has_more(file);
}

static const struct split_variable *find(const struct split_schema *schema,
					 uint64_t tag)
{
	for (const struct split_variable *each = schema->variables;
	     each && each->tag; each++)
		if (each->tag == tag)
			return each;
	return NULL;
}

/* Its size must be the same, unless it is an integer that has widened. */
static bool read_variable(struct split_file *file,
			  const struct split_variable *variable, size_t size,
			  char *bytes)
{
	uint64_t sign = 0;

	if (!variable->size) {
		file->position += size;
		return true;
	}
	if (size == variable->size)
		return take_all(file, bytes, size);
	if (!size || size > variable->size ||
	    variable->type == SPLIT_TYPE_EXACT)
		return false;
	sign = (uint64_t)(variable->type == SPLIT_TYPE_SIGNED)
	       << (8 * size - 1);
	split_put(bytes, variable->size,
		  (split_take(file, size) ^ sign) - sign);
	return true;
}

/* As in format 2, what a migration takes goes to today's globals too. */
static void pass_on_variable(const struct split_schema *old,
			     const struct split_variable *older, size_t size,
			     char *globals)
{
	const struct split_variable *newer =
		find(split_state_format.schemas, older->tag);

	if (newer && newer->size == older->size && newer->type == older->type)
		split_copy(globals + newer->offset, split_old + older->offset,
			   older->size);
	for (const struct split_field *each = old->fields; each->name; each++) {
		struct split_field stored = *each;

		if (each->offset - older->offset >= older->size)
			continue;
		/* The old struct may be wider than what was stored. */
		if (size < older->size)
			stored.bits = 8 * size;
		split_pass_on(&split_state_format, &stored, globals);
	}
}

bool split_read_variables(struct split_file *file,
			  const struct split_schema *old, char *globals)
{
	size_t taken = 0;

	while (split_has_more(file)) {
		uint64_t tag = split_take(file, 4);
		size_t size = split_take(file, 4);
		const struct split_variable *older =
			old ? find(old, tag) : NULL;
		const struct split_variable *variable =
			older ? older : find(split_state_format.schemas, tag);

		if (!variable || !read_variable(file, variable, size,
						(older ? split_old : globals) +
							variable->offset))
			return false;
		if (older)
			pass_on_variable(old, older, size, globals);
		taken += older != NULL;
	}
	clear_padding(split_state_format.schemas, globals);
	if (old)
		clear_padding(old, split_old);
	return !old || (old->variables && !old->variables[taken].tag);
}

static TEE_Result rewrite(struct split_file *file, const struct split_id *id,
			  const struct split_format *format)
{
	static char object[SPLIT_MOST_OBJECT] SPLIT_ALIGNED;
	struct split_format today = *format;
	size_t version = 0;
	TEE_Result res = TEE_SUCCESS;

	/* Migrations and limits apply when it is loaded, and not now. */
	today.versions = 1;
	today.limits = NULL;
	file->form = SPLIT_FORM_UNNAMED;
	file->position = SPLIT_HEADER;
	res = split_read_fields(file, &today, object, NULL, &version);
	if (res)
		return res;
	split_close_file(file);
	res = split_write_fields(id, SPLIT_FORM_OBJECT, 0, format, object,
				 true);
	split_wipe(object, sizeof(object));
	/* A failure to write must not pass for damage that was found. */
	return split_is_gone(res) ? TEE_ERROR_STORAGE_NOT_AVAILABLE : res;
}

/*
 * Ties an object to the state, in one atomic step. If its kind or its size is
 * not known here, only its header changes, and a later version may read it.
 */
TEE_Result split_adopt(const struct split_id *id)
{
	const struct split_format *const *kind = split_kinds;
	struct split_file file = {0};
	TEE_Result res = split_open_file(&file, id, true);

	while (*kind && (*kind)->tag != split_get(id->bytes, 4))
		kind++;
	if (!res && file.version == 1) {
		res = *kind ? rewrite(&file, id, *kind) : TEE_ERROR_BAD_FORMAT;
		if (res == TEE_ERROR_BAD_FORMAT)
			res = split_set_form(&file, SPLIT_FORM_UNNAMED);
	}
	split_close_file(&file);
	/* A file that is damaged, or is not ours, costs only itself. */
	return split_is_gone(res) || res == TEE_ERROR_BAD_FORMAT ? TEE_SUCCESS
								 : res;
}
