/* Objects and globals in secure storage. See docs/reference/formats.md. */
#ifndef SPLIT_STORAGE_H
#define SPLIT_STORAGE_H

#include <tee_api_defines_extensions.h>
#include <tee_internal_api.h>

#include "split_runtime.h"

#define SPLIT_NAME_MAX 40
#define SPLIT_NAME_RECORD 48

#define SPLIT_ERROR_STATE_LOST 0x53500003
#define SPLIT_ERROR_NO_RPMB 0x53500004

enum split_type {
	SPLIT_TYPE_UNSIGNED,
	SPLIT_TYPE_SIGNED,
	SPLIT_TYPE_EXACT, /* it cannot widen */
};

enum split_secrecy {
	SPLIT_SECRECY_NONE,
	SPLIT_SECRECY_ALL,
	SPLIT_SECRECY_SOME,
};

struct split_range {
	size_t start, size;
};

/* A scalar, or that scalar in each element of the arrays around it. */
struct split_field {
	const char *name;
	uint8_t type, secrecy, bits, shift;
	uint32_t shape; /* a hash of what must not change */
	uint32_t count, offset;
	uint32_t global; /* its number from 1, or 0 in an object */
	const struct split_dimension {
		uint32_t count, stride;
	} *dimensions; /* the innermost first, until a count of 0 */
};

/* A whole global, by its tag in format 1. One that is dropped has no size. */
struct split_variable {
	uint32_t tag, offset, size, type;
};

/* The stored fields of `size` bytes of memory. Each list ends in zeros. */
struct split_schema {
	size_t size;
	const struct split_field *fields;
	const struct split_range *secret;
	/* Where format 1 goes. It is refused if it may hold a secret there. */
	const struct split_range *positions;
	const struct split_variable *variables;
	const struct split_range *padding;
};

/* Integers that the analysis took to be from `least` to `least + span`. */
struct split_limit {
	size_t offset, size, count, stride;
	uint64_t least, span;
	size_t field; /* of today's, in which they lie */
};

/* How a kind, or the globals, are stored, and how older data is read. */
struct split_format {
	uint32_t tag;
	size_t limit; /* of objects for one owner */
	const struct split_alias {
		const char *name;
		size_t field;
	} *aliases;
	const char *const *dropped;
	const struct split_limit *limits;
	/* Today's, then what each migration function takes. */
	size_t versions;
	const struct split_schema *schemas;
};

/* An object's place. With no owner it is the service's own. */
struct split_place {
	const struct split_format *format;
	const TEE_Identity *owner;
	const char *name;
	uint64_t name_size;
};

TEE_Result split_store(const struct split_place *place, const char *object);
/* Sets the stored bytes of an object that is all zeros, or leaves it so. */
TEE_Result split_load(const struct split_place *place, char *object,
		      bool *migrated);
TEE_Result split_replace(const struct split_place *place, const char *object);
TEE_Result split_delete(const struct split_place *place);
/* Deletes every object of the place's kind, whoever owns it. */
TEE_Result split_delete_kind(const struct split_place *place);
/* Writes up to `*count` records, after `skip` names, and sets `*count`. */
TEE_Result split_list(const struct split_place *place, uint64_t skip,
		      char *records, size_t *count);

/* Loads the globals, until that has once succeeded. */
TEE_Result split_start_storage(bool reset_if_lost);
/* With `undo`, a change that cannot be saved is taken back. */
TEE_Result split_save_globals(bool undo);
/* Saves them only if the last attempt failed. */
TEE_Result split_settle_globals(void);
bool split_globals_changed(void);

/* The rest is generated. */
struct split_global {
	size_t size;
	char *bytes;
};

struct split_global split_describe_global(size_t index);
extern const struct split_format split_state_format;
extern const struct split_format *const split_kinds[]; /* until NULL */
/* Runs the migration function that takes `format->schemas[version]`. */
TEE_Result split_run_migration(const struct split_format *format,
			       size_t version, char *object, char *old);

#endif
