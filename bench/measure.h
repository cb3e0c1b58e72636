/*
 * Times statements with the monotonic clock, and prints medians and means. On a
 * device they are nanoseconds. On the counting board a nanosecond is an
 * instruction.
 */
#ifndef MEASURE_H
#define MEASURE_H

#include <stdint.h>

/* Each subject defines these. A round uses new keys. */
void bench_prepare(void);
void bench_round(void);

void measure_start(void);
void measure_stop(const char *series, const char *operation, unsigned count);

/* Ends the program if a call failed or a result is wrong. */
void require(int condition, const char *what);

/* `call` gives zero on success, and does `count` operations. */
#define MEASURE_MANY(series, operation, count, call)                           \
	do {                                                                   \
		measure_start();                                               \
		int failed = (int)(call);                                      \
		measure_stop(series, operation, count);                        \
		require(!failed, #call);                                       \
	} while (0)

#define MEASURE(series, operation, call)                                       \
	MEASURE_MANY(series, operation, 1, call)
#define PREPARE(call) require(!(call), #call)

#endif
