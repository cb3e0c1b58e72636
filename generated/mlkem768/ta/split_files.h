/* What the parts of secure storage share. */
#ifndef SPLIT_FILES_H
#define SPLIT_FILES_H

#include "split_storage.h"

/* An identifier is the kind's tag, the owner's login and UUID, and the name. */
#define SPLIT_ID_PREFIX 24
#define SPLIT_ID_MAX (SPLIT_ID_PREFIX + SPLIT_NAME_MAX)
#define SPLIT_HEADER 16
#define SPLIT_IN_RPMB (SPLIT_STORAGE == TEE_STORAGE_PRIVATE_RPMB)

struct split_id {
	size_t size;
	char bytes[SPLIT_ID_MAX];
};

/* What a file holds, as its header says. */
enum split_form {
	SPLIT_FORM_OBJECT,
	SPLIT_FORM_UNNAMED, /* an object's bytes as format 1 had them */
	SPLIT_FORM_STATE,
	SPLIT_FORM_MIGRATING, /* state, while objects of format 1 may be left */
	SPLIT_FORM_RESETTING, /* state, while a lost one's objects may be left
			       */
	SPLIT_FORM_NO_INDEX,
	SPLIT_FORM_INDEX,
};

/* An open file. After a failure it is closed, and reads give zeros. */
struct split_file {
	TEE_Result res;
	bool is_open;
	uint32_t handle;
	size_t position;
	uint64_t version, form, state; /* from its header */
};

/* The files of this TA, in turn. */
struct split_walk {
	TEE_Result res;
	bool is_open;
	uint32_t handle;
	struct split_id id;
};

/* split_files.c. A file that is whole but not understood is BAD_FORMAT. */
struct split_id split_identify(const struct split_place *place);
struct split_id split_own_file(const char *name);
void split_draw_number(void);
bool split_is_object(const struct split_id *id);
TEE_Result split_open_file(struct split_file *file, const struct split_id *id,
			   bool writes);
void split_close_file(struct split_file *file);
bool split_has_more(struct split_file *file);
uint64_t split_take(struct split_file *file, size_t size);
void split_take_bytes(struct split_file *file, char *bytes, size_t size);
TEE_Result split_patch(struct split_file *file, size_t position,
		       const char *bytes, size_t size);
TEE_Result split_set_form(struct split_file *file, enum split_form form);
/* Fills in the first SPLIT_HEADER bytes, and writes all in one atomic step. */
TEE_Result split_write_file(const struct split_id *id, enum split_form form,
			    char *bytes, size_t size, bool replace);
TEE_Result split_remove_file(const struct split_id *id);
/*
 * At the end `res` says if it saw every whole file. An old OP-TEE cannot pass a
 * damaged one, and it is then CORRUPT_OBJECT.
 */
bool split_next_file(struct split_walk *walk);
void split_end_walk(struct split_walk *walk);

static inline bool split_is_gone(TEE_Result res)
{
	return res == TEE_ERROR_ITEM_NOT_FOUND ||
	       res == TEE_ERROR_CORRUPT_OBJECT;
}

/* split_fields.c */
extern char split_old[SPLIT_MOST_OLD];
/* A state has a `generation` before its fields, and an object has 0. */
TEE_Result split_write_fields(const struct split_id *id, enum split_form form,
			      uint64_t generation,
			      const struct split_format *format,
			      const char *object, bool replace);
/*
 * Reads the rest of a file over `initial`, or over zeros. If `*version` is then
 * not 0, that migration is due, and its input is in `split_old`.
 */
TEE_Result split_read_fields(struct split_file *file,
			     const struct split_format *format, char *object,
			     const char *initial, size_t *version);
/* Copies a field of `split_old` to today's of that name, if it fits there. */
void split_pass_on(const struct split_format *format,
		   const struct split_field *stored, char *object);

/* split_format1.c. `old` is NULL unless a migration is being tried. */
bool split_read_unnamed(struct split_file *file,
			const struct split_format *format,
			const struct split_schema *old, char *object);
bool split_read_variables(struct split_file *file,
			  const struct split_schema *old, char *globals);
TEE_Result split_adopt(const struct split_id *id);

/* split_state.c. Every file bears the random number of the state. */
extern uint64_t split_state_number;
/* Whether nothing has ever been stored, so that there are no files. */
extern bool split_is_blank;
/* Whether a damaged file keeps objects of format 1 from being found. */
bool split_is_migrating(void);
TEE_Result split_use_storage(bool writes);
TEE_Result split_rewrite_state(void);
TEE_Result split_clear_index(void);

/* split_index.c */
enum split_presence {
	SPLIT_ABSENT,
	SPLIT_IN_DOUBT, /* a store or a delete has begun */
	SPLIT_PRESENT,
};

/* What the index says of `id`, and of the others of that kind and owner. */
struct split_search {
	struct split_file index;
	struct split_id id;
	bool is_listed;
	size_t slot; /* its own, or else a free one */
	size_t count;
	/* It copies `room` of their names, after `skip`. */
	char (*names)[1 + SPLIT_NAME_MAX];
	uint64_t skip;
	size_t room;
};

TEE_Result split_build_index(void);
/*
 * Leaves the index open for split_mark(), unless it fails. CORRUPT_OBJECT says
 * that a damaged file keeps it from being built.
 */
TEE_Result split_search_index(struct split_search *search);
TEE_Result split_mark(struct split_search *search,
		      enum split_presence presence);

#endif
