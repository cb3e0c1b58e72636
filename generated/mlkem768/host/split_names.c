/* The calls that store, load, delete and list objects by name. */
#include <stdlib.h>

#include "split_client.h"

#define NAME_MAX_SIZE 40
#define RECORD 48
#define PAGE 32

#define AT_NAME_SIZE 16
#define AT_HANDLE 24
#define AT_NAME 32
#define NAME_BLOCK 96

#define AT_SKIP 16
#define AT_COUNT 24
#define AT_NAMES 32
#define LIST_BLOCK (AT_NAMES + PAGE * RECORD)

enum split_error split_use_name(struct split_session *session, uint32_t command,
				const char *name, uint64_t *handle)
{
	const char *end = name ? memchr(name, 0, NAME_MAX_SIZE + 1) : NULL;
	enum split_error error = SPLIT_OK;
	char *block = NULL;

	if (!session || !end || end == name)
		return SPLIT_ERROR_ARGUMENT;

	error = split_lock(session);
	if (error)
		return error;
	block = session->shared.buffer;
	split_put(block + AT_NAME_SIZE, 8, (uint64_t)(end - name));
	split_put(block + AT_HANDLE, 8, handle ? *handle : 0);
	memcpy(block + AT_NAME, name, (size_t)(end - name));
	error = split_invoke(session, command, 0, NAME_BLOCK, true);
	if (!error && handle)
		*handle = split_get(block + AT_HANDLE, 8);
	split_wipe(block, NAME_BLOCK);
	pthread_mutex_unlock(&session->lock);
	return error;
}

/* Appends a page of records. Each ends in a zero, after its length and name. */
static enum split_error read_page(struct split_session *session,
				  uint32_t command, char **records,
				  size_t *count)
{
	char *block = session->shared.buffer;
	char *grown = realloc(*records, (*count + PAGE) * RECORD);
	enum split_error error = SPLIT_OK;
	uint64_t found = 0;

	if (!grown)
		return SPLIT_ERROR_MEMORY;
	*records = grown;
	split_put(block + AT_SKIP, 8, *count);
	error = split_invoke(session, command, 0, LIST_BLOCK, true);
	found = split_get(block + AT_COUNT, 8);
	if (!error && found > PAGE)
		error = SPLIT_ERROR_PROTOCOL;
	for (size_t i = 0; !error && i < found; i++, ++*count) {
		char *record = grown + *count * RECORD;

		memcpy(record, block + AT_NAMES + i * RECORD, RECORD);
		record[RECORD - 1] = 0;
	}
	split_wipe(block, LIST_BLOCK);
	return error;
}

static int compare_records(const void *left, const void *right)
{
	return strcmp((const char *)left + 1, (const char *)right + 1);
}

enum split_error split_list_names(struct split_session *session,
				  uint32_t command,
				  void (*visit)(const char *, void *),
				  void *context)
{
	enum split_error error = SPLIT_OK;
	char *records = NULL;
	size_t count = 0;

	if (!session || !visit)
		return SPLIT_ERROR_ARGUMENT;

	error = split_lock(session);
	if (error)
		return error;
	for (size_t asked = 0; !error && count == asked; asked += PAGE)
		error = read_page(session, command, &records, &count);
	pthread_mutex_unlock(&session->lock);

	if (!error)
		qsort(records, count, RECORD, compare_records);
	for (size_t i = 0; !error && i < count; i++)
		visit(records + i * RECORD + 1, context);
	free(records);
	return error;
}
