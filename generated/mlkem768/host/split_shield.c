/*
 * Lets a call into the TEE finish, whatever becomes of this process. Linux
 * breaks off a dying process's talk with tee-supplicant, which may end the
 * supplicant, and crashes OP-TEE 4.5 if it was creating a file.
 */
#ifndef _GNU_SOURCE
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _GNU_SOURCE
#endif
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "split_client.h"

#define STACK_SIZE 65536

struct job {
	void (*call)(void *);
	void *argument;
	volatile bool started;
};

#ifdef __GLIBC__
/* The same function, under a name that ThreadSanitizer does not intercept. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __clone(int (*function)(void *), void *stack, int flags, void *given, ...);
#define clone __clone
#endif

static int work(void *given)
{
	struct job *job = given;

	/* A shell kills a whole group. */
	setpgid(0, 0);
	job->started = true;
	job->call(job->argument);
	return 0;
}

/*
 * A signal to any thread can end them all, so the call is made by a process
 * that shares this one's memory and files. Its end sends no SIGCHLD.
 */
static bool run_apart(struct job *job)
{
	char *stack = malloc(STACK_SIZE);
	int flags = CLONE_VM | CLONE_FS | CLONE_FILES;
	int cancel_state = 0;
	pid_t helper = -1;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	if (stack)
		helper = clone(work, stack + STACK_SIZE, flags, job);
	/* The helper shares errno, so only a second look shows that it is gone.
	 */
	while (helper > 0 && waitpid(helper, NULL, __WALL) < 0 &&
	       waitpid(helper, NULL, __WALL | WNOHANG) == 0)
		continue;
	pthread_setcancelstate(cancel_state, NULL);
	free(stack);
	return job->started;
}

void split_shield(void (*call)(void *), void *argument, bool needs_supplicant)
{
	struct job job = {call, argument, false};
	sigset_t all;
	sigset_t before;

#ifdef SPLIT_SIMULATOR
	needs_supplicant = false;
#endif
	if (!needs_supplicant) {
		call(argument);
		return;
	}
	/* No handler may run in the helper, or end this process without one. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	if (!run_apart(&job))
		call(argument);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}
