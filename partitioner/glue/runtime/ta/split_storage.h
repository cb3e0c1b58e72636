/* Objects and globals in secure storage. */
#ifndef SPLIT_STORAGE_H
#define SPLIT_STORAGE_H

#include <tee_api_defines_extensions.h>
#include <tee_internal_api.h>

#include "split_runtime.h"

#define SPLIT_NAME_MAX 40
#define SPLIT_NAME_RECORD 48

/* Which bytes of a kind's objects are stored. */
struct split_format {
	uint32_t tag;
	size_t size;
	size_t count;
	const struct split_range {
		size_t start, size;
	} *ranges;
};

/* An object's place. With no owner it is the service's own. */
struct split_place {
	const struct split_format *format;
	const TEE_Identity *owner;
	const char *name;
	uint64_t name_size;
};

TEE_Result split_store(const struct split_place *place, const char *object);
/* Sets the stored bytes alone, and only if it succeeds. */
TEE_Result split_load(const struct split_place *place, char *object);
TEE_Result split_delete(const struct split_place *place);
/* Writes up to `*count` records, after `skip` names, and sets `*count`. */
TEE_Result split_list(const struct split_place *place, uint64_t skip,
		      char *records, size_t *count);

/* The fields of a stored file. Writing gives the offset of the next. */
size_t split_put_field(char *file, size_t at, uint32_t tag, size_t size);
TEE_Result split_write_file(const struct split_place *place, char *file,
			    size_t size, uint32_t flags);
TEE_Result split_read_file(const struct split_place *place, char *file,
			   size_t *size);

#define SPLIT_FILE_HEADER 8
#define SPLIT_FIELD_HEADER 8

struct split_global {
	uint32_t tag;
	size_t size;
	char *bytes;
};

/* Describes global number `index`. Generated. */
struct split_global split_describe_global(size_t index);
TEE_Result split_load_globals(void);
TEE_Result split_save_globals(void);
/* Saves them only if the last attempt failed. */
TEE_Result split_settle_globals(void);

#endif
