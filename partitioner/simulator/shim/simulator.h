/* What the parts of the simulator share. See docs/reference/board.md. */
#ifndef SIMULATOR_H
#define SIMULATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <tee_api_types.h>

struct simulator_span {
	char *start;
	char *end;
	char *initial;
};

struct simulator_ta {
	TEE_UUID uuid;
	bool keep_alive;
	TEE_Result (*create)(void);
	void (*destroy)(void);
	TEE_Result (*open)(uint32_t types, TEE_Param params[4], void **state);
	void (*close)(void *state);
	TEE_Result (*invoke)(void *state, uint32_t command, uint32_t types,
			     TEE_Param params[4]);
	struct simulator_span variables[2]; /* .data and .bss */

	bool running;
	unsigned int sessions;
	struct simulator_block *blocks;
	struct simulator_ta *next;
};

/* The TA that is running, and its client. */
extern struct simulator_ta *simulator_current;
extern TEE_Identity simulator_client;

void simulator_register(struct simulator_ta *ta);

/* Zeroed memory that the current TA owns until it frees it, or ends. */
void *simulator_allocate(size_t size, void (*finish)(void *bytes));
void simulator_free(void *bytes);
void simulator_free_all(void);

/* Stops the program where OP-TEE would have ended the TA. */
__attribute__((noreturn)) void simulator_die(const char *expected);

static inline void simulator_require(bool holds, const char *what)
{
	if (!holds)
		simulator_die(what);
}

/* For tests and fuzzers: the user of new sessions, who starts as root. */
void simulator_set_user(uint32_t uid);
/*
 * For tests: `writes` more changes to storage succeed, and then each gives
 * `result`. If that is 0 the power is cut, and the program exits with 99.
 * A negative count ends the fault.
 */
void simulator_fail_storage(long writes, TEE_Result result);
/* For fuzzers: starts a repeatable run, in which no session may be open. */
void simulator_end_instances(void);
void simulator_wipe_storage(void);
void simulator_fix_randomness(void);

/* The first member of both kinds of object. */
struct __TEE_ObjectHandle {
	bool transient;
};

#endif
