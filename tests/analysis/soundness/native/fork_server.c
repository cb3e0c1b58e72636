/*
 * Preloaded, this runs a program's main once for each argument, in a fork.
 * Loading LLVM takes longer than analysing a small service, and is so done
 * once. A run's output goes to ARGUMENT.answer, and its status is printed.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	MOST_SECONDS = 60
};

typedef int main_function(int argc, char **argv, char **environment);
typedef int start_function(main_function *main, int argc, char **argv,
			   void *init, void *fini, void *loader_fini,
			   void *stack_end);

static main_function *real_main;

static int serve(int argc, char **argv, char **environment)
{
	const struct rlimit limit = {MOST_SECONDS, MOST_SECONDS};

	for (int i = 1; i < argc; i++) {
		char *arguments[] = {argv[0], argv[i], NULL};
		char answer[PATH_MAX];
		int status = 0;

		if (!fork()) {
			snprintf(answer, sizeof(answer), "%s.answer", argv[i]);
			if (!freopen(answer, "w", stdout))
				_exit(1);
			setrlimit(RLIMIT_CPU, &limit);
			return real_main(2, arguments, environment);
		}
		if (wait(&status) < 0)
			return 1;
		dprintf(STDOUT_FILENO, "%d\n", status);
	}
	return 0;
}

int __libc_start_main(main_function *main, int argc, char **argv, void *init,
		      void *fini, void *loader_fini, void *stack_end)
{
	start_function *start = dlsym(RTLD_NEXT, "__libc_start_main");

	real_main = main;
	return start(serve, argc, argv, init, fini, loader_fini, stack_end);
}
