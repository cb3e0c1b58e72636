/*
 * Output without stdio, whose buffers would keep copies of secrets. A file is
 * written under no name, so no way of ending leaves a part of it behind.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "files.h"

#define MOST_LINKS 40 /* as Linux follows */

static struct {
	int file;
	const char *name;
	int folder; /* negative unless `file` is to be given a name there */
	char last[NAME_MAX + 1];
	mode_t mode;
} output = {.file = STDOUT_FILENO, .name = "standard output", .folder = -1};

__attribute__((noreturn)) static void refuse(enum exit_status status)
{
	fail(status, "%s: %s", output.name, strerror(errno));
}

/* Makes `folder` and `last` name `path`, which starts at the folder `from`. */
static void enter(int from, char *path)
{
	char *slash = strrchr(path, '/');
	const char *folder = !slash ? "." : slash == path ? "/" : path;

	errno = ENAMETOOLONG;
	if (snprintf(output.last, sizeof(output.last), "%s",
		     slash ? slash + 1 : path) > NAME_MAX)
		refuse(BAD_INPUT);
	if (slash)
		*slash = '\0';
	output.folder = openat(from, folder, O_PATH | O_DIRECTORY);
	if (output.folder < 0)
		refuse(BAD_INPUT);
	if (from != AT_FDCWD)
		close(from);
}

/*
 * Follows links, so that they keep pointing at the file. Returns false at one
 * of /proc, as behind /dev/stdout: that names an open file, and not a place.
 */
static bool follow_links(void)
{
	char path[PATH_MAX];

	errno = ENAMETOOLONG;
	if (snprintf(path, sizeof(path), "%s", output.name) >= PATH_MAX)
		refuse(BAD_INPUT);
	enter(AT_FDCWD, path);
	for (int links = 0; links < MOST_LINKS; links++) {
		ssize_t size = readlinkat(output.folder, output.last, path,
					  sizeof(path) - 1);
		struct statfs system;

		if (size < 0)
			return true;
		if (!fstatfs(output.folder, &system) &&
		    system.f_type == PROC_SUPER_MAGIC)
			return false;
		path[size] = '\0';
		enter(output.folder, path);
	}
	errno = ELOOP;
	refuse(BAD_INPUT);
}

/* One of our own descriptors is used as it is, with its position. */
static int open_in_place(const struct stat *existing)
{
	char *end = NULL;
	long number = strtol(output.last, &end, 10);
	struct stat ours;

	close(output.folder);
	output.folder = -1;
	if (end != output.last && !*end && number <= INT_MAX &&
	    !fstat((int)number, &ours) && is_same_file(&ours, existing))
		return (int)number;
	return open(output.name,
		    O_WRONLY | (S_ISREG(existing->st_mode) ? O_APPEND : 0));
}

static const char *draft_name(void)
{
	static char name[32];
	unsigned long long number = 0;

	if (!name[0] && getrandom(&number, sizeof(number), 0) < 0)
		refuse(FAILED);
	if (!name[0])
		snprintf(name, sizeof(name), ".draft-%016llx", number);
	return name;
}

static int create_draft(void)
{
	return openat(output.folder, draft_name(), O_RDWR | O_CREAT | O_EXCL,
		      0600);
}

static int open_nameless(void)
{
	int file = openat(output.folder, ".", O_RDWR | O_TMPFILE, 0600);

	/* FAT and NFS have no such files. */
	if (file < 0 && errno == EOPNOTSUPP) {
		file = create_draft();
		if (file >= 0)
			unlinkat(output.folder, draft_name(), 0);
	}
	return file;
}

void open_output(const char *path, bool secret)
{
	const mode_t mask = umask(0);
	struct stat existing = {0};
	bool exists = false;

	umask(mask);
	if (!is_standard(path))
		output.name = path;
	exists = is_standard(path) ? !fstat(STDOUT_FILENO, &existing)
				   : !stat(path, &existing);
	/* Linux may forbid a link that follow_links() could read. */
	if (!exists && errno != ENOENT)
		refuse(BAD_INPUT);
	if (exists && is_input(&existing))
		fail(BAD_INPUT,
		     "%s is also an input or a key: write to another file",
		     output.name);
	if (is_standard(path))
		return;
	if (!follow_links() || (exists && !S_ISREG(existing.st_mode))) {
		output.file = open_in_place(&existing);
	} else {
		/* Root may write anything, so the mode is asked too. */
		if (exists &&
		    (!(existing.st_mode & 0222) || access(path, W_OK)))
			fail(BAD_INPUT, "%s is read-only", path);
		output.mode = exists ? existing.st_mode & 0777 : 0666 & ~mask;
		output.mode = secret ? 0600 : output.mode;
		output.file = open_nameless();
		/* Only root may give it away, and others then keep it. */
		if (exists && output.file >= 0 &&
		    fchown(output.file, existing.st_uid, existing.st_gid))
			errno = 0;
	}
	if (output.file < 0)
		refuse(BAD_INPUT);
}

void write_output(const void *data, size_t size)
{
	for (const char *next = data; size;) {
		ssize_t written = write(output.file, next, size);

		if (written < 0)
			refuse(FAILED);
		next += written;
		size -= written;
	}
}

static int link_as(const char *name)
{
	char own[32];

	snprintf(own, sizeof(own), "/proc/self/fd/%d", output.file);
	return linkat(AT_FDCWD, own, output.folder, name, AT_SYMLINK_FOLLOW);
}

/* For a file that cannot be linked: see open_nameless(). */
static int copy_to(int draft)
{
	off_t done = 0;
	ssize_t sent = 0;

	do
		sent = sendfile(draft, output.file, &done, 1 << 30);
	while (sent > 0);
	fchmod(draft, output.mode);
	return sent || fsync(draft) || close(draft);
}

/* Only rename() replaces a file in one step, and that needs a second name. */
static int replace(void)
{
	bool failed = false;

	if (link_as(draft_name())) {
		int draft = create_draft();

		if (draft < 0)
			return -1;
		failed = copy_to(draft);
	}
	if (failed ||
	    renameat(output.folder, draft_name(), output.folder, output.last)) {
		int cause = errno;

		unlinkat(output.folder, draft_name(), 0);
		errno = cause;
		return -1;
	}
	return 0;
}

void close_output(void)
{
	sigset_t all;
	int folder = -1;

	if (output.folder < 0)
		return;
	fchmod(output.file, output.mode);
	if (fsync(output.file))
		refuse(FAILED);
	/* The program is about to end, and no signal may strand the draft. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	if (link_as(output.last) && replace())
		refuse(FAILED);
	/* A folder that may be written but not read cannot be opened. */
	folder = openat(output.folder, ".", O_RDONLY);
	if (folder < 0 ? syncfs(output.file) : fsync(folder))
		refuse(FAILED);
}
