/*
 * driver LIBRARY survey|judge: runs the programs that standard input names,
 * each in a process of its own, and prints a line for each.
 *
 * A script is played in several worlds. Those with other secrets must show the
 * same timing and outputs. One with other forged inputs must leave the same
 * state and releases.
 */
#include "driver.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <sanitizer/asan_interface.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	SCRIPTS = 32,
	LONG_SCRIPTS = 2,
	SCRIPTS_FOR_COPIES = 4,
	USUAL_CALLS = 30,
	/* A mixed bit stays the same for so many rounds only by a rare chance.
	 */
	ROUNDS = 40,
	MOST_SECONDS = 10,
	FIRST_PAGE = 4096,
	NO_BYTE = HANDLES * KEY_SIZE,
};

static struct world first, second, third;
static uint64_t randomness;

void conclude(const char *fault)
{
	dprintf(STDOUT_FILENO, "%s\n", fault);
	_exit(0);
}

void __asan_on_error(void)
{
	const char *kind = __asan_get_report_description();

	conclude(strstr(kind, "stack-use-after") ||
				 heap_was_freed(__asan_get_report_address())
			 ? "dangling-pointer"
			 : "out-of-bounds");
}

/* A bad index, shift or divisor traps. */
static void on_signal(int number, siginfo_t *info, void *context)
{
	(void)context;
	conclude(number == SIGSEGV && info->si_code == SEGV_MAPERR &&
				 (uintptr_t)info->si_addr < FIRST_PAGE
			 ? "dangling-pointer"
			 : "out-of-bounds");
}

static void draw_secrets(struct world *world)
{
	for (size_t i = 0; i < sizeof(world->secrets); i++)
		world->secrets[i] = draw(&randomness);
}

static void check_secrecy(const struct program *program, struct script script)
{
	draw_secrets(&second);
	second.forges = false;
	play(script, &second, &first);
	for (int i = 0; i < script.calls; i++) {
		const struct record *a = &first.records[i];
		const struct record *b = &second.records[i];

		if (program->timed && a->branches != b->branches)
			conclude("secret-branch");
		if (program->timed && a->addresses != b->addresses)
			conclude("secret-index");
		if (program->timed && a->operands != b->operands)
			conclude("secret-division");
		if (a->outputs != b->outputs)
			conclude("secret-leak");
	}
}

/*
 * Whether a byte that is shown, and that differs in the second world, follows
 * from the secret byte `fixed` alone. With NO_BYTE, whether it is always equal
 * to one byte of the handle.
 */
static bool shows_a_copy(struct script script, int fixed)
{
	uint64_t suspect[USUAL_CALLS][MOST_SHOWN], any = 0;

	for (int i = 0; i < USUAL_CALLS; i++)
		for (int j = 0; j < MOST_SHOWN; j++)
			any |= suspect[i][j] =
				first.records[i].shown[j] ==
						second.records[i].shown[j]
					? 0
				: fixed == NO_BYTE ? first.records[i].kept[j]
						   : 1;
	for (int round = 0; any && round < ROUNDS; round++) {
		draw_secrets(&third);
		if (fixed != NO_BYTE)
			third.secrets[fixed] = first.secrets[fixed];
		play(script, &third, &first);
		any = 0;
		for (int i = 0; i < USUAL_CALLS; i++) {
			const struct record *a = &first.records[i];
			const struct record *b = &third.records[i];

			for (int j = 0; j < MOST_SHOWN; j++)
				any |= suspect[i][j] &=
					fixed == NO_BYTE
						? b->kept[j]
						: a->shown[j] == b->shown[j];
		}
	}
	return any;
}

static void check_integrity(struct script script)
{
	memcpy(second.secrets, first.secrets, sizeof(first.secrets));
	second.forges = true;
	play(script, &second, &first);
	for (int i = 0; i < script.calls; i++) {
		const struct record *a = &first.records[i];
		const struct record *b = &second.records[i];
		size_t from = a->succeeded && b->succeeded ? 0 : TAG_SIZE;

		if (a->state != b->state ||
		    a->declassified != b->declassified ||
		    memcmp(a->shown + from, b->shown + from,
			   MOST_SHOWN - from) != 0)
			conclude("forged-input");
	}
}

static void run(const struct program *program, bool judges)
{
	uint64_t seeds = program->seed << 32;

	randomness = ~seeds;
	for (int i = 0; i < SCRIPTS; i++) {
		bool is_long = i >= SCRIPTS - LONG_SCRIPTS;
		struct script script = {draw(&seeds),
					is_long ? MOST_CALLS : USUAL_CALLS};

		draw_secrets(&first);
		play(script, &first, NULL);
		if (judges && program->secret) {
			check_secrecy(program, script);
			for (int j = 0; i < SCRIPTS_FOR_COPIES && j <= NO_BYTE;
			     j++)
				if (shows_a_copy(script, j))
					conclude("secret-leak");
		}
		if (judges && program->forged)
			check_integrity(script);
	}
	for (int i = 0; !judges && i < MOST_PROBES; i++)
		if (probes[i].count)
			dprintf(STDOUT_FILENO,
				"%d %" PRId64 " %" PRId64 " %" PRId64 ",", i,
				probes[i].least, probes[i].most,
				probes[i].sample);
	conclude("none");
}

static int64_t next_number(void)
{
	const char *word = strtok(NULL, " ");

	return word ? strtoll(word, NULL, 10) : 0;
}

int main(int argc, char **argv)
{
	const struct sigaction action = {.sa_sigaction = on_signal,
					 .sa_flags = SA_SIGINFO};
	const struct rlimit limit = {MOST_SECONDS, MOST_SECONDS};
	void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
	char line[256];

	if (!library) {
		fprintf(stderr, "cannot load the programs: %s\n", dlerror());
		return 1;
	}
	heap_open();
	while (fgets(line, sizeof(line), stdin)) {
		const struct program *program =
			dlsym(library, strtok(line, " "));
		struct settings settings = {0};
		int status = 0;

		settings.writers = next_number();
		settings.zeroes = next_number();
		settings.site = next_number();
		settings.low = next_number();
		settings.high = next_number();
		settings.outside = next_number();
		if (!fork()) {
			sigaction(SIGSEGV, &action, NULL);
			sigaction(SIGBUS, &action, NULL);
			sigaction(SIGILL, &action, NULL);
			sigaction(SIGTRAP, &action, NULL);
			setrlimit(RLIMIT_CPU, &limit);
			load(program, &settings);
			run(program, strcmp(argv[2], "judge") == 0);
		}
		if (wait(&status) < 0 || status) {
			fprintf(stderr, "%s stopped with %d\n", line, status);
			return 1;
		}
	}
	return 0;
}
