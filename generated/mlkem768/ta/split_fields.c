/*
 * Writes memory as named fields, and reads those of any version back. Nothing
 * here branches on a field's value.
 */
#include <string.h>

#include "split_files.h"

#define FIELD_HEADER 12
#define NAME_ROOM 256

char split_old[SPLIT_MOST_OLD] SPLIT_ALIGNED;
static char encoded[SPLIT_MOST_ENCODED] SPLIT_ALIGNED;

/* Where the fields of a file go. */
struct target {
	const struct split_schema *schema;
	char *bytes;
	bool *seen;
	const struct split_field *field; /* that takes the one in hand */
};

static size_t width_of(const struct split_field *field)
{
	return (field->bits + 7U) / 8;
}

static uint64_t all_bits(const struct split_field *field)
{
	return UINT64_MAX >> (64 - field->bits);
}

static size_t offset_of(const struct split_field *field, size_t index)
{
	size_t offset = field->offset;

	for (const struct split_dimension *each = field->dimensions;
	     each && each->count; each++) {
		offset += index % each->count * each->stride;
		index /= each->count;
	}
	return offset;
}

static uint64_t get_bits(const char *bytes, const struct split_field *field)
{
	uint64_t value = (uint8_t)*bytes++ >> field->shift;

	for (size_t done = 8 - field->shift; done < field->bits; done += 8)
		value |= (uint64_t)(uint8_t)*bytes++ << done;
	return value & all_bits(field);
}

static void put_bits(char *bytes, const struct split_field *field,
		     uint64_t value)
{
	size_t shift = field->shift;

	for (size_t left = field->bits; left; bytes++, shift = 0) {
		size_t bits = left < 8 - shift ? left : 8 - shift;
		uint64_t mask = ((1U << bits) - 1) << shift;

		*bytes = (char)((*bytes & ~mask) | (value << shift & mask));
		value >>= bits;
		left -= bits;
	}
}

/* The bits of an element that are secret. */
static uint64_t secret_bits(const struct split_schema *schema,
			    const struct split_field *field, size_t offset)
{
	char mask[1 + sizeof(uint64_t)] = {0};

	if (field->secrecy != SPLIT_SECRECY_SOME)
		return field->secrecy == SPLIT_SECRECY_ALL ? all_bits(field)
							   : 0;
	for (const struct split_range *each = schema->secret; each->size;
	     each++)
		for (size_t i = 0; i < sizeof(mask); i++)
			if (offset + i - each->start < each->size)
				mask[i] = (char)0xff;
	return get_bits(mask, field);
}

static char *encode(char *to, const struct split_schema *schema,
		    const struct split_field *field, const char *object)
{
	size_t name_size = strlen(field->name);

	split_put(to, 1, name_size);
	split_put(to + 1, 1, field->type);
	split_put(to + 2, 1, field->secrecy);
	split_put(to + 3, 1, field->bits);
	split_put(to + 4, 4, field->shape);
	split_put(to + 8, 4, field->count);
	split_copy(to + FIELD_HEADER, field->name, name_size);
	to += FIELD_HEADER + name_size;
	for (size_t i = 0; i < field->count; i++, to += width_of(field)) {
		size_t offset = offset_of(field, i);

		if (field->secrecy == SPLIT_SECRECY_SOME) {
			split_put(to, width_of(field),
				  secret_bits(schema, field, offset));
			to += width_of(field);
		}
		split_put(to, width_of(field),
			  get_bits(object + offset, field));
	}
	return to;
}

TEE_Result split_write_fields(const struct split_id *id, enum split_form form,
			      uint64_t generation,
			      const struct split_format *format,
			      const char *object, bool replace)
{
	char *end = encoded + SPLIT_HEADER;
	TEE_Result res = TEE_SUCCESS;

	if (generation) {
		split_put(end, 8, generation);
		end += 8;
	}
	for (const struct split_field *field = format->schemas->fields;
	     field->name; field++)
		end = encode(end, format->schemas, field, object);
	res = split_write_file(id, form, encoded, end - encoded, replace);
	split_wipe(encoded, end - encoded);
	return res;
}

/* Whether `name` is `outer`, or with `or_within` a part of it. */
static bool is_named(const char *name, const char *outer, bool or_within)
{
	for (; *outer; name++, outer++)
		if (*name != *outer)
			return false;
	return !*name || (or_within && (*name == '.' || *name == '@'));
}

static const struct split_field *find(const struct split_schema *schema,
				      const struct split_alias *alias,
				      const char *name)
{
	for (const struct split_field *each = schema->fields; each->name;
	     each++)
		if (is_named(name, each->name, false))
			return each;
	for (; alias && alias->name; alias++)
		if (is_named(name, alias->name, false))
			return &schema->fields[alias->field];
	return NULL;
}

static bool is_dropped(const struct split_format *format, const char *name)
{
	for (const char *const *each = format->dropped; each && *each; each++)
		if (is_named(name, *each, true))
			return true;
	return false;
}

/* Whether every value of `stored` is one of `field`. Secrets never grow. */
static bool fits(const struct split_field *stored,
		 const struct split_field *field)
{
	if (stored->shape != field->shape || stored->count > field->count ||
	    (stored->count < field->count && field->secrecy) ||
	    (stored->secrecy && !field->secrecy))
		return false;
	if (stored->type == SPLIT_TYPE_UNSIGNED &&
	    field->type == SPLIT_TYPE_SIGNED)
		return stored->bits < field->bits;
	return stored->type == field->type &&
	       (stored->type == SPLIT_TYPE_EXACT ? stored->bits == field->bits
						 : stored->bits <= field->bits);
}

/* What a migration takes goes to today's field too, if it surely fits. */
static bool surely_fits(const struct split_field *stored,
			const struct split_field *field)
{
	return fits(stored, field) &&
	       (!stored->secrecy || field->secrecy == SPLIT_SECRECY_ALL);
}

static uint64_t sign_of(const struct split_field *field)
{
	return (uint64_t)(field->type == SPLIT_TYPE_SIGNED)
	       << (field->bits - 1);
}

void split_pass_on(const struct split_format *format,
		   const struct split_field *stored, char *object)
{
	const struct split_field *field =
		find(format->schemas, format->aliases, stored->name);
	uint64_t sign = sign_of(stored);

	if (!field || !surely_fits(stored, field))
		return;
	for (size_t i = 0; i < stored->count; i++) {
		uint64_t value =
			get_bits(split_old + offset_of(stored, i), stored);

		put_bits(object + offset_of(field, i), field,
			 (value ^ sign) - sign);
	}
}

/* Gives false if a secret bit would become public. */
static bool give(const struct target *to, size_t index, uint64_t value,
		 uint64_t secret)
{
	size_t offset = 0;

	if (!to->field)
		return true;
	offset = offset_of(to->field, index);
	secret &= all_bits(to->field);
	if (secret & ~secret_bits(to->schema, to->field, offset))
		return false;
	put_bits(to->bytes + offset, to->field, value);
	return true;
}

static bool read_values(struct split_file *file,
			const struct split_field *stored,
			const struct target targets[2])
{
	size_t width = width_of(stored);
	uint64_t sign = sign_of(stored);

	for (size_t i = 0; i < stored->count && !file->res; i++) {
		uint64_t secret = stored->secrecy ? all_bits(stored) : 0;
		uint64_t value = 0;

		if (stored->secrecy == SPLIT_SECRECY_SOME)
			secret = split_take(file, width);
		/* A secret sign reaches every bit that widening adds. */
		secret = (secret ^ sign) - sign;
		value = (split_take(file, width) ^ sign) - sign;
		if (!give(&targets[0], i, value, secret) ||
		    !give(&targets[1], i, value, secret))
			return false;
	}
	return true;
}

static bool read_field(struct split_file *file,
		       const struct split_format *format,
		       struct target targets[2])
{
	static char name[NAME_ROOM];
	struct target *now = &targets[0];
	struct target *old = &targets[1];
	struct split_field stored = {0};
	size_t name_size = split_take(file, 1);

	stored.type = split_take(file, 1);
	stored.secrecy = split_take(file, 1);
	stored.bits = split_take(file, 1);
	stored.shape = split_take(file, 4);
	stored.count = split_take(file, 4);
	split_take_bytes(file, name, name_size);
	name[name_size] = 0;
	if (!stored.bits || stored.bits > 64)
		return false;

	now->field = find(now->schema, format->aliases, name);
	old->field = old->schema ? find(old->schema, NULL, name) : NULL;
	if (!now->field && !old->field && !is_dropped(format, name))
		return false;
	if (now->field && old->field && !surely_fits(&stored, now->field))
		now->field = NULL;
	for (struct target *to = now; to <= old; to++) {
		bool *seen = to->field
				     ? &to->seen[to->field - to->schema->fields]
				     : NULL;

		if (seen && (*seen || !fits(&stored, to->field)))
			return false;
		if (seen)
			*seen = true;
	}
	return read_values(file, &stored, targets);
}

static bool was_stored(const struct target *now, uint32_t global)
{
	for (size_t i = 0; now->schema->fields[i].name; i++)
		if (now->seen[i] && now->schema->fields[i].global == global)
			return true;
	return !global;
}

/* A migration needs all that it takes. Without one, no secret may be new. */
static bool is_complete(const struct target targets[2])
{
	const struct target *last = &targets[targets[1].schema != NULL];

	for (size_t i = 0; last->schema->fields[i].name; i++) {
		const struct split_field *field = &last->schema->fields[i];

		if (last->seen[i] || !field->count)
			continue;
		if (last != targets ||
		    (field->secrecy && was_stored(last, field->global)))
			return false;
	}
	return true;
}

static bool read_named(struct split_file *file,
		       const struct split_format *format,
		       const struct split_schema *old, char *object)
{
	static bool seen[2][SPLIT_MOST_FIELDS];
	struct target targets[2] = {{format->schemas, object, seen[0], NULL},
				    {old, split_old, seen[1], NULL}};

	split_wipe((char *)seen, sizeof(seen));
	while (split_has_more(file))
		if (!read_field(file, format, targets))
			return false;
	return is_complete(targets);
}

/* Whether a migration gets what was stored for one of today's fields. */
static bool is_taken(const struct split_format *format,
		     const struct split_schema *old, size_t field)
{
	for (size_t i = 0; old && old->fields[i].name; i++)
		if (find(format->schemas, format->aliases,
			 old->fields[i].name) ==
		    &format->schemas->fields[field])
			return true;
	return false;
}

/*
 * Another version may have stored what this one would overrun with. Such a
 * value becomes zero if the migration has it, and otherwise refuses the load.
 */
static bool apply_limits(const struct split_format *format,
			 const struct split_schema *old, char *object)
{
	for (const struct split_limit *limit = format->limits;
	     limit && limit->count; limit++)
		for (size_t i = 0; i < limit->count; i++) {
			char *at = object + limit->offset + i * limit->stride;
			uint64_t above =
				split_get(at, limit->size) - limit->least;

			if ((above & UINT64_MAX >> (64 - 8 * limit->size)) <=
			    limit->span)
				continue;
			if (!is_taken(format, old, limit->field))
				return false;
			split_wipe(at, limit->size);
		}
	return true;
}

TEE_Result split_read_fields(struct split_file *file,
			     const struct split_format *format, char *object,
			     const char *initial, size_t *version)
{
	size_t start = file->position;
	bool read = false;

	for (size_t i = 0; i < format->versions && !read && !file->res; i++) {
		const struct split_schema *old = i ? &format->schemas[i] : NULL;

		*version = i;
		file->position = start;
		split_wipe(split_old, sizeof(split_old));
		split_wipe(object, format->schemas->size);
		if (initial)
			split_copy(object, initial, format->schemas->size);
		if (file->form == SPLIT_FORM_UNNAMED)
			read = split_read_unnamed(file, format, old, object);
		else if (file->version == 1)
			read = split_read_variables(file, old, object);
		else
			read = read_named(file, format, old, object);
		read = read && apply_limits(format, old, object);
	}
	if (read && !file->res)
		return TEE_SUCCESS;
	split_wipe(split_old, sizeof(split_old));
	split_wipe(object, format->schemas->size);
	return file->res ? file->res : TEE_ERROR_BAD_FORMAT;
}
