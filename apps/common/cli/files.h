/* Files and failure, for the command-line programs. */
#ifndef FILES_H
#define FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

#include "../bytes.h"

enum exit_status {
	FAILED = 1,
	BAD_INPUT = 2
};

/* Each program defines its name, with which fail() begins its message. */
extern const char program[];

__attribute__((noreturn, format(printf, 2, 3))) void
fail(enum exit_status status, const char *format, ...);

struct input {
	const char *name;
	int file;
};

/* A path of NULL or "-" is the standard stream, for outputs too. */
bool is_standard(const char *path);
struct input open_input(const char *path);
/* Fills `data` unless the input ends first, and returns the size read. */
size_t read_input(struct input input, uint8_t *data, size_t size);
/* The buffer is wiped at the next call and at exit, if not freed before. */
struct buffer *read_whole(struct input input, size_t most);

bool is_same_file(const struct stat *a, const struct stat *b);
/* Whether open_input() has opened this regular file or disk. */
bool is_input(const struct stat *file);

/*
 * A file appears whole at close_output(), or not at all. Open the inputs first,
 * so that it can refuse to replace one.
 */
void open_output(const char *path, bool secret);
void write_output(const void *data, size_t size);
void close_output(void);

#endif
