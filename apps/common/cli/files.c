/* Input and output without stdio, whose buffers would keep copies of secrets.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"

static struct {
	int file;
	const char *name;
	char target[PATH_MAX];
	char draft[PATH_MAX + 8]; /* empty unless a draft exists */
} output = {.file = STDOUT_FILENO, .name = "standard output"};

static void remove_draft(void)
{
	if (output.draft[0])
		unlink(output.draft);
}

static void interrupted(int number)
{
	remove_draft();
	signal(number, SIG_DFL);
	raise(number);
}

void fail(enum exit_status status, const char *format, ...)
{
	va_list arguments;

	remove_draft();
	fprintf(stderr, "%s: ", program);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	exit(status);
}

static bool is_standard(const char *path)
{
	return !path || !strcmp(path, "-");
}

struct input open_input(const char *path)
{
	struct input input = {"standard input", STDIN_FILENO};

	if (!is_standard(path))
		input = (struct input){path, open(path, O_RDONLY)};
	if (input.file < 0)
		fail(BAD_INPUT, "%s: %s", path, strerror(errno));
	return input;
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

static int open_draft(const char *path, bool secret)
{
	const int endings[] = {SIGHUP, SIGINT, SIGTERM};
	mode_t mask = umask(0);
	int file = -1;

	umask(mask);
	/* A link keeps pointing at the file, which is what gets replaced. */
	if (!realpath(path, output.target) &&
	    snprintf(output.target, PATH_MAX, "%s", path) >= PATH_MAX)
		fail(BAD_INPUT, "the output's name is too long");
	for (size_t i = 0; i < sizeof(endings) / sizeof(*endings); i++)
		if (signal(endings[i], interrupted) == SIG_IGN)
			signal(endings[i], SIG_IGN);
	snprintf(output.draft, sizeof(output.draft), "%s.XXXXXX",
		 output.target);
	file = mkstemp(output.draft);
	if (file < 0)
		output.draft[0] = '\0';
	else if (!secret)
		fchmod(file, 0666 & ~mask);
	return file;
}

void open_output(const char *path, bool secret)
{
	struct stat existing;

	if (is_standard(path))
		return;
	output.name = path;
	if (!stat(path, &existing) && !S_ISREG(existing.st_mode))
		output.file = open(path, O_WRONLY);
	else
		output.file = open_draft(path, secret);
	if (output.file < 0)
		fail(BAD_INPUT, "%s: %s", path, strerror(errno));
}

void write_output(const void *data, size_t size)
{
	for (const char *next = data; size;) {
		ssize_t written = write(output.file, next, size);

		if (written < 0)
			fail(FAILED, "%s: %s", output.name, strerror(errno));
		next += written;
		size -= written;
	}
}

void close_output(void)
{
	if (output.draft[0] && (fsync(output.file) || close(output.file) ||
				rename(output.draft, output.target)))
		fail(FAILED, "%s: %s", output.name, strerror(errno));
	output.draft[0] = '\0';
}
