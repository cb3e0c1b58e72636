/* Input without stdio, whose buffers would keep copies of secrets. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"

/* The files and disks that have been opened to be read. */
static struct stat inputs[8];
static size_t input_count;

void fail(enum exit_status status, const char *format, ...)
{
	va_list arguments;

	fprintf(stderr, "%s: ", program);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	exit(status);
}

bool is_standard(const char *path)
{
	return !path || !strcmp(path, "-");
}

struct input open_input(const char *path)
{
	struct input input = {"standard input", STDIN_FILENO};
	struct stat opened;

	if (!is_standard(path))
		input = (struct input){path, open(path, O_RDONLY)};
	if (input.file < 0 || fstat(input.file, &opened))
		fail(BAD_INPUT, "%s: %s", input.name, strerror(errno));
	if ((S_ISREG(opened.st_mode) || S_ISBLK(opened.st_mode)) &&
	    !is_input(&opened)) {
		if (input_count == sizeof(inputs) / sizeof(*inputs))
			fail(BAD_INPUT, "%s: too many inputs", input.name);
		inputs[input_count++] = opened;
	}
	return input;
}

bool is_same_file(const struct stat *a, const struct stat *b)
{
	/* One disk may have several nodes. */
	if (S_ISBLK(a->st_mode) && S_ISBLK(b->st_mode))
		return a->st_rdev == b->st_rdev;
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool is_input(const struct stat *file)
{
	for (size_t i = 0; i < input_count; i++)
		if (is_same_file(file, &inputs[i]))
			return true;
	return false;
}

size_t read_input(struct input input, uint8_t *data, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = read(input.file, data + done, size - done);

		if (got < 0)
			fail(BAD_INPUT, "%s: %s", input.name, strerror(errno));
		if (!got)
			break;
		done += got;
	}
	return done;
}

static struct buffer whole;

__attribute__((destructor)) static void wipe_whole(void)
{
	buffer_free(&whole);
}

struct buffer *read_whole(struct input input, size_t most)
{
	struct problem problem;

	wipe_whole();
	if (!buffer_new(&whole, most + 1, &problem))
		fail(FAILED, "%s %s", input.name, problem.text);
	whole.size = read_input(input, whole.data, whole.room);
	if (whole.size > most)
		fail(BAD_INPUT, "%s is too large: it has more than %zu bytes",
		     input.name, most);
	return &whole;
}
