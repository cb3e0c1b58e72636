/* A stored object is a file with one field: its stored bytes, end to end. */
#include "split_storage.h"

#define AT_BYTES (SPLIT_FILE_HEADER + SPLIT_FIELD_HEADER)

static char file[AT_BYTES + SPLIT_MOST_STORED + 1] SPLIT_ALIGNED;

TEE_Result split_store(const struct split_place *place, const char *object)
{
	const struct split_format *format = place->format;
	TEE_Result res = TEE_SUCCESS;
	size_t at = split_put_field(file, SPLIT_FILE_HEADER, format->tag,
				    format->size);

	for (size_t i = 0; i < format->count; i++) {
		const struct split_range *range = &format->ranges[i];

		split_copy(file + at, object + range->start, range->size);
		at += range->size;
	}
	res = split_write_file(place, file, at, 0);
	split_wipe(file, sizeof(file));
	return res;
}

TEE_Result split_load(const struct split_place *place, char *object)
{
	const struct split_format *format = place->format;
	size_t size = sizeof(file);
	size_t at = AT_BYTES;
	TEE_Result res = split_read_file(place, file, &size);

	if (!res && (size != AT_BYTES + format->size ||
		     split_get(file + SPLIT_FILE_HEADER, 4) != format->tag))
		res = TEE_ERROR_CORRUPT_OBJECT;
	for (size_t i = 0; !res && i < format->count; i++) {
		const struct split_range *range = &format->ranges[i];

		split_copy(object + range->start, file + at, range->size);
		at += range->size;
	}
	split_wipe(file, sizeof(file));
	return res;
}
