/* usage: PROGRAM ROUNDS. Prints `series operation median mean calls` for each.
 */
#include "measure.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tee_client_api.h>
#include <time.h>

#define ROUNDS_MAX 10000
#define SERIES_MAX 16

static struct series {
	const char *name;
	const char *operation;
	unsigned calls;
	size_t count;
	int64_t samples[ROUNDS_MAX];
} all[SERIES_MAX];

static int64_t started;
static int64_t clock_cost;
static unsigned calls;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the
 * linker's --wrap */
TEEC_Result __real_TEEC_InvokeCommand(TEEC_Session *session, uint32_t command,
				      TEEC_Operation *operation,
				      uint32_t *origin);

TEEC_Result __wrap_TEEC_InvokeCommand(TEEC_Session *session, uint32_t command,
				      TEEC_Operation *operation,
				      uint32_t *origin)
{
	calls++;
	return __real_TEEC_InvokeCommand(session, command, operation, origin);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void require(int condition, const char *what)
{
	if (!condition) {
		(void)fprintf(stderr, "failed: %s\n", what);
		exit(1);
	}
}

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

void measure_start(void)
{
	calls = 0;
	started = now();
}

void measure_stop(const char *series, const char *operation, unsigned count)
{
	const int64_t taken = now() - started - clock_cost;
	struct series *s = all;

	while (s->name && (strcmp(s->name, series) != 0 ||
			   strcmp(s->operation, operation) != 0))
		require(++s < all + SERIES_MAX, "too many series");
	s->name = series;
	s->operation = operation;
	s->calls = calls;
	s->samples[s->count++] = taken / count;
}

static int ascending(const void *a, const void *b)
{
	const int64_t x = *(const int64_t *)a;
	const int64_t y = *(const int64_t *)b;

	return (x > y) - (x < y);
}

static int64_t median(int64_t *samples, size_t count)
{
	qsort(samples, count, sizeof(*samples), ascending);
	return samples[count / 2];
}

static int64_t mean(const int64_t *samples, size_t count)
{
	int64_t sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += samples[i];
	return count ? sum / (int64_t)count : 0;
}

int main(int argc, char **argv)
{
	const long rounds = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
	int64_t idle[31];

	require(rounds > 0 && rounds <= ROUNDS_MAX, "give 1 to 10000 rounds");
	for (size_t i = 0; i < 31; i++) {
		measure_start();
		idle[i] = now() - started;
	}
	clock_cost = median(idle, 31);

	bench_prepare();
	for (long i = 0; i < rounds; i++)
		bench_round();
	for (struct series *s = all; s < all + SERIES_MAX && s->name; s++)
		printf("%s %s %" PRId64 " %" PRId64 " %u\n", s->name,
		       s->operation, median(s->samples, s->count),
		       mean(s->samples, s->count), s->calls);
	return 0;
}
