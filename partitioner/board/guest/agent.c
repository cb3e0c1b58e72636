/*
 * Runs shell commands in the guest for channel.py, and carries their streams
 * over one virtio serial port. Both sides send a header and then its payload.
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum kind {
	READY,
	START,
	STDIN,
	KILL,
	STDOUT,
	STDERR,
	EXIT,
	FED
};

struct header {
	uint32_t kind;
	uint32_t job;
	uint32_t
		value; /* START: the user. EXIT: the status. FED: bytes read. */
	uint32_t size; /* STDIN: zero ends the input. */
};

#define MAX_JOBS 64
#define REPORT_BYTES (64 * 1024)
#define STATUS_NOT_STARTED 126
#define STATUS_SIGNALLED 128

struct job {
	uint32_t id;
	pid_t pid; /* zero in a free slot */
	int streams[3];
	char *input; /* received, and not yet read by the command */
	size_t input_size;
	size_t input_sent;
	size_t input_unreported;
	bool input_ended;
};

static struct job jobs[MAX_JOBS];
static int port;

static void transfer(bool out, void *bytes, size_t size)
{
	for (char *next = bytes; size;) {
		ssize_t done =
			out ? write(port, next, size) : read(port, next, size);

		if (done <= 0)
			err(1, "port");
		next += done;
		size -= done;
	}
}

static void send_empty(enum kind kind, uint32_t job, uint32_t value)
{
	struct header header = {kind, job, value, 0};

	transfer(true, &header, sizeof(header));
}

static void close_stream(struct job *job, int stream)
{
	if (job->streams[stream] >= 0)
		close(job->streams[stream]);
	job->streams[stream] = -1;
}

static void become(const char *command, uint32_t user, int pipes[3][2])
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	for (int stream = 0; stream < 3; stream++) {
		dup2(pipes[stream][stream != STDIN_FILENO], stream);
		/* Or only root could open /dev/stdout. */
		if (fchown(stream, user, user))
			_exit(STATUS_NOT_STARTED);
	}
	if (!setgroups(0, NULL) && !setgid(user) && !setuid(user))
		execl("/bin/sh", "sh", "-c", command, NULL);
	_exit(STATUS_NOT_STARTED);
}

static void start(uint32_t id, uint32_t user, const char *command)
{
	struct job *job = jobs;
	int pipes[3][2];

	while (job < jobs + MAX_JOBS && job->pid)
		job++;
	if (job == jobs + MAX_JOBS) {
		send_empty(EXIT, id, STATUS_NOT_STARTED);
		return;
	}
	for (int stream = 0; stream < 3; stream++)
		if (pipe2(pipes[stream], O_CLOEXEC))
			err(1, "pipe");
	*job = (struct job){.id = id, .pid = fork()};
	if (job->pid < 0)
		err(1, "fork");
	if (!job->pid)
		become(command, user, pipes);
	for (int stream = 0; stream < 3; stream++) {
		job->streams[stream] = pipes[stream][stream == STDIN_FILENO];
		close(pipes[stream][stream != STDIN_FILENO]);
		fcntl(job->streams[stream], F_SETFL, O_NONBLOCK);
	}
}

static void queue_input(struct job *job, const char *bytes, size_t size)
{
	char *grown = realloc(job->input, job->input_size + size + 1);

	if (!grown)
		err(1, "input");
	memcpy(grown + job->input_size, bytes, size);
	job->input = grown;
	job->input_size += size;
	job->input_ended = !size;
}

static void receive(void)
{
	struct header header;
	char *payload = NULL;

	transfer(false, &header, sizeof(header));
	payload = calloc((size_t)header.size + 1, 1);
	if (!payload)
		err(1, "payload");
	transfer(false, payload, header.size);
	if (header.kind == START)
		start(header.job, header.value, payload);
	for (struct job *job = jobs; job < jobs + MAX_JOBS; job++) {
		if (!job->pid || job->id != header.job)
			continue;
		if (header.kind == STDIN)
			queue_input(job, payload, header.size);
		/* The second covers a child that has no group of its own yet.
		 */
		if (header.kind == KILL && kill(-job->pid, SIGKILL))
			kill(job->pid, SIGKILL);
	}
	free(payload);
}

static void feed(struct job *job)
{
	ssize_t done = 0;

	if (job->input_sent < job->input_size)
		done = write(job->streams[0], job->input + job->input_sent,
			     job->input_size - job->input_sent);
	if (done > 0)
		job->input_sent += done;
	if (job->input_sent == job->input_size) {
		job->input_unreported += job->input_size;
		job->input_sent = job->input_size = 0;
	}
	/* The host holds input back until it hears this. */
	if (job->input_unreported >= REPORT_BYTES) {
		send_empty(FED, job->id, job->input_unreported);
		job->input_unreported = 0;
	}
	if ((done < 0 && errno != EAGAIN) ||
	    (job->input_ended && !job->input_size))
		close_stream(job, STDIN_FILENO);
}

/* Sends what a pipe holds, which one read of this size takes whole. */
static void forward(struct job *job, int stream)
{
	static struct {
		struct header header;
		char payload[64 * 1024];
	} frame;
	ssize_t size = read(job->streams[stream], frame.payload,
			    sizeof(frame.payload));

	if (!size)
		close_stream(job, stream);
	if (size <= 0)
		return;
	frame.header = (struct header){
		stream == STDOUT_FILENO ? STDOUT : STDERR, job->id, 0, size};
	transfer(true, &frame, sizeof(frame.header) + size);
}

static void finish(struct job *job, int status)
{
	forward(job, STDOUT_FILENO);
	forward(job, STDERR_FILENO);
	for (int stream = 0; stream < 3; stream++)
		close_stream(job, stream);
	send_empty(EXIT, job->id,
		   WIFEXITED(status) ? WEXITSTATUS(status)
				     : STATUS_SIGNALLED + WTERMSIG(status));
	free(job->input);
	*job = (struct job){0};
}

/* As the first process, the agent also inherits every orphan. */
static void reap(int signals)
{
	struct signalfd_siginfo info;
	int status = 0;
	pid_t pid = 0;

	if (read(signals, &info, sizeof(info)) < 0)
		err(1, "signal");
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		for (struct job *job = jobs; job < jobs + MAX_JOBS; job++)
			if (job->pid == pid)
				finish(job, status);
}

static void serve(int signals)
{
	struct pollfd watched[2 + (3 * MAX_JOBS)] = {{port, POLLIN, 0},
						     {signals, POLLIN, 0}};
	nfds_t count = 2;

	for (struct job *job = jobs; job < jobs + MAX_JOBS; job++) {
		if (!job->pid)
			continue;
		feed(job);
		forward(job, STDOUT_FILENO);
		forward(job, STDERR_FILENO);
		if (job->input_size)
			watched[count++] =
				(struct pollfd){job->streams[0], POLLOUT, 0};
		watched[count++] = (struct pollfd){job->streams[1], POLLIN, 0};
		watched[count++] = (struct pollfd){job->streams[2], POLLIN, 0};
	}
	poll(watched, count, -1);
	if (watched[0].revents & POLLIN)
		receive();
	if (watched[1].revents)
		reap(signals);
}

int main(int argc, char **argv)
{
	sigset_t blocked;
	int signals = -1;

	sigemptyset(&blocked);
	sigaddset(&blocked, SIGCHLD);
	sigaddset(&blocked, SIGPIPE);
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	signals = signalfd(-1, &blocked, SFD_CLOEXEC);
	port = argc == 2 ? open(argv[1], O_RDWR | O_CLOEXEC) : -1;
	if (signals < 0 || port < 0)
		err(1, "usage: agent PORT");
	send_empty(READY, 0, 0);
	for (;;)
		serve(signals);
}
