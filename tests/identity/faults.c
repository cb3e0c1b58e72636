/*
 * Goes round the client's main() in the simulator. TEST_USER is who runs it,
 * and TEST_FAULT is a count of writes and a result, for
 * simulator_fail_storage().
 */
#include <identity.h>
#include <stdio.h>
#include <stdlib.h>
#include <tee_internal_api.h>

#include "simulator.h"

static identity_session *onlooker;

/* Storage works again, and the same instance saves what it still holds. */
static void recover(void)
{
	bool locked = false;

	simulator_fail_storage(-1, 0);
	if (identity_is_locked(onlooker, &locked))
		abort();
	identity_close_session(onlooker);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);

int __wrap_main(int argc, char **argv)
{
	const char *user = getenv("TEST_USER");
	const char *fault = getenv("TEST_FAULT");

	if (user)
		simulator_set_user(strtoul(user, NULL, 10));
	if (getenv("TEST_RECOVERS") &&
	    (identity_open_session(&onlooker) || atexit(recover)))
		abort();
	if (fault) {
		char *result = NULL;
		const long writes = strtol(fault, &result, 10);

		simulator_fail_storage(writes, strtoul(result, NULL, 10));
	}
	return __real_main(argc, argv);
}
/* NOLINTEND(bugprone-reserved-identifier) */
