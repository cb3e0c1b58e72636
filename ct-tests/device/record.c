/*
 * Records the times of decapsulations in the mlkem768 TA, for device_times.py:
 * one valid ciphertext (class 0) against random ones (class 1). As a control,
 * class 2 is class 0 with an early-exit comparison of the ciphertext added.
 *
 * Usage: record [SAMPLES] > times.csv
 */
#include <mlkem768.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

#define PUBLIC_KEY_BYTES 1184
#define CIPHERTEXT_BYTES 1088
#define BATCH 256
#define MAX_SAMPLES 100000000

/* Prepared before and printed after a batch, so neither disturbs the times. */
static struct sample {
	uint8_t class;
	uint8_t c[CIPHERTEXT_BYTES];
	long long nanoseconds;
} batch[BATCH];

static void check(mlkem768_error error)
{
	if (error) {
		fprintf(stderr, "record: %s\n", mlkem768_strerror(error));
		exit(1);
	}
}

static long long now(void)
{
	struct timespec time = {0};

	clock_gettime(CLOCK_MONOTONIC_RAW, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void prepare(struct sample *sample, const uint8_t *valid)
{
	if (getrandom(sample, sizeof(*sample), 0) != sizeof(*sample)) {
		perror("record: getrandom");
		exit(1);
	}
	sample->class %= 3;
	if (sample->class != 1)
		memcpy(sample->c, valid, sizeof(sample->c));
}

/* What comparing two equal ciphertexts costs more than two that differ. */
static void compare_to_the_end(const volatile uint8_t *c)
{
	for (size_t i = 0; i < CIPHERTEXT_BYTES; i++)
		(void)c[i];
}

static void measure(struct sample *sample, mlkem768_session *session,
		    mlkem768_key_handle key)
{
	mlkem768_secret_handle secret = {0};
	long long start = now();
	mlkem768_error error =
		mlkem768_decaps(session, &secret, key, sample->c);

	if (sample->class == 2)
		compare_to_the_end(sample->c);
	sample->nanoseconds = now() - start;
	check(error);
	check(mlkem768_secret_close(session, secret));
}

int main(int argc, char **argv)
{
	char *rest = "";
	long samples = argc > 1 ? strtol(argv[1], &rest, 10) : 100000;
	mlkem768_session *session = NULL;
	mlkem768_key_handle key = {0};
	mlkem768_peer_handle peer = {0};
	mlkem768_secret_handle secret = {0};
	uint8_t ek[PUBLIC_KEY_BYTES];
	uint8_t valid[CIPHERTEXT_BYTES];

	if (argc > 2 || *rest || samples < 1 || samples > MAX_SAMPLES) {
		fprintf(stderr, "usage: record [1..%d]\n", MAX_SAMPLES);
		return 2;
	}
	check(mlkem768_open_session(&session));
	check(mlkem768_keygen(session, &key, ek));
	check(mlkem768_import_peer(session, &peer, ek));
	check(mlkem768_encaps(session, &secret, valid, peer));
	/* The first use of a key fills its cache. */
	check(mlkem768_decaps(session, &secret, key, valid));

	puts("class,nanoseconds");
	for (; samples > 0; samples -= BATCH) {
		long count = samples < BATCH ? samples : BATCH;

		for (long i = 0; i < count; i++)
			prepare(&batch[i], valid);
		for (long i = 0; i < count; i++)
			measure(&batch[i], session, key);
		for (long i = 0; i < count; i++)
			printf("%d,%lld\n", batch[i].class,
			       batch[i].nanoseconds);
	}
	mlkem768_close_session(session);
	return fflush(stdout) != 0;
}
