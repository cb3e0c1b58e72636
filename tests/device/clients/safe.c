/* Does what each argument says, and prints a line for it at once. */
#include <safe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef SPLIT_SIMULATOR
#include <simulator.h>
#endif

#define MOST_SESSIONS 400
#define FULL 0xffff3041

static safe_session *session;
static safe_key_handle key;
static safe_session *crowd[MOST_SESSIONS];
static size_t crowded;
static char shown[4096];

static void append(const char *name, void *context)
{
	size_t end = strlen(shown);

	(void)context;
	snprintf(shown + end, sizeof(shown) - end, "%s%s", end ? "," : "",
		 name);
}

static safe_error show(safe_error error, unsigned long value)
{
	snprintf(shown, sizeof(shown), "%lu", value);
	return error;
}

static safe_error store(const char *name)
{
	safe_key_handle made = {0};
	safe_error error = safe_make(session, &made, (uint8_t)name[0]);

	if (!error)
		error = safe_key_store(session, made, name);
	safe_key_close(session, made);
	return error;
}

static safe_error load(const char *name)
{
	uint8_t label = 0;
	safe_error error = safe_key_load(session, &key, name);

	if (!error)
		error = safe_label(session, key, &label);
	safe_key_close(session, key);
	return show(error, label);
}

/* Takes all the sessions and handles that this identity can have. */
static safe_error take_all(void)
{
	size_t before = crowded;
	size_t handles = 0;

	for (; crowded < MOST_SESSIONS && !safe_open_session(&crowd[crowded]);
	     crowded++)
		while (!safe_make(crowd[crowded], &key, 0))
			handles++;
	snprintf(shown, sizeof(shown), "%zu,%zu", crowded - before, handles);
	return SAFE_OK;
}

static safe_error in_child(void)
{
	safe_session *own = NULL;
	safe_error inherited[3];
	int status = 0;
	bool locked = false;

	if (fork())
		return wait(&status) < 0 ? SAFE_ERROR_FAILED
					 : show(SAFE_OK, status);
	inherited[0] = safe_is_locked(session, &locked);
	inherited[1] = safe_key_close(session, key);
	inherited[2] = safe_key_list(session, append, NULL);
	safe_close_session(session);
	for (size_t i = 0; i < 3; i++)
		status |= inherited[i] != SAFE_ERROR_FORKED;
	_exit(status || safe_open_session(&own) ||
	      safe_is_locked(own, &locked));
}

static safe_error become(int user)
{
#ifdef SPLIT_SIMULATOR
	simulator_set_user(user);
#else
	if (seteuid(0) || seteuid(user))
		return SAFE_ERROR_DENIED;
#endif
	return SAFE_OK;
}

/* Until something is written to a pipe. */
static safe_error await(const char *path)
{
	FILE *pipe = fopen(path, "r");

	return pipe && !fclose(pipe) ? SAFE_OK : SAFE_ERROR_ARGUMENT;
}

static safe_error store_many(int count)
{
	safe_error error = SAFE_OK;
	char name[16];

	for (int i = 0; !error && i < count; i++) {
		snprintf(name, sizeof(name), "%d", i);
		error = store(name);
	}
	return error;
}

static void count_name(const char *name, void *count)
{
	(void)name;
	++*(size_t *)count;
}

/* The instructions of a listing, on a board that is counting. */
static safe_error measure(void)
{
	uint64_t ticks[2] = {0};
	size_t count = 0;
	safe_error error = SAFE_OK;

	for (size_t i = 0; i < 2; i++) {
#ifdef __aarch64__
		__asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks[i]));
#endif
		error = i ? error : safe_key_list(session, count_name, &count);
	}
	snprintf(shown, sizeof(shown), "%zu names: %lu", count,
		 16 * (ticks[1] - ticks[0]));
	return error;
}

#define ON(name, ...)                                                          \
	if (!strcmp(verb, name))                                               \
	return (__VA_ARGS__)

static safe_error act(const char *verb, const char *word)
{
	int number = (int)strtol(word, NULL, 10);
	safe_blob_handle blob;
	safe_error error = SAFE_OK;
	uint32_t serial = 0;
	uint8_t byte = 0;
	bool locked = false;

#ifdef SPLIT_SIMULATOR
	ON("cut", simulator_fail_storage(number, 0), SAFE_OK);
	ON("full", simulator_fail_storage(number, FULL), SAFE_OK);
#endif
	ON("wait", await(word));
	ON("step", getchar() == EOF ? SAFE_ERROR_ARGUMENT : SAFE_OK);
	ON("user", become(number));
	ON("reset", safe_reset_lost_state());
	ON("open", safe_close_session(session), safe_open_session(&session));
	ON("store", store(word));
	ON("many", store_many(number));
	ON("load", load(word));
	ON("delete", safe_key_delete(session, word));
	ON("list", safe_key_list(session, append, NULL));
	ON("measure", measure());
	ON("pin", safe_pin(session, number));
	ON("find", error = safe_find(session, &byte, number),
	   show(error, byte));
	ON("lock", safe_lock(session));
	ON("locked", error = safe_is_locked(session, &locked),
	   show(error, locked));
	ON("next", error = safe_next(session, &serial), show(error, serial));
	ON("left", error = safe_left(session, &byte), show(error, byte));
	ON("code", safe_set_code(session, number));
	ON("make", safe_make(session, &key, 0));
	ON("guess", safe_guess(session, key, number));
	ON("ask", safe_tell(session, number, false));
	ON("time", safe_tell(session, number, true));
	ON("allocate", safe_allocate(session, &blob));
	ON("take", take_all());
	ON("fork", in_child());
	while (!strcmp(verb, "leak") && serial < 100000 && !safe_leak(session))
		serial++;
	return show(SAFE_OK, serial);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		char *word = strchr(argv[i], '=');
		safe_error error = SAFE_OK;

		if (word)
			*word++ = 0;
		shown[0] = 0;
		error = act(argv[i], word ? word : "");
		if (error == SAFE_ERROR_FAILED)
			printf("status%d\n", safe_last_status());
		else if (error)
			puts(safe_error_name(error) + strlen("SAFE_ERROR_"));
		else
			puts(shown[0] ? shown : "ok");
		fflush(stdout);
	}
	while (crowded)
		safe_close_session(crowd[--crowded]);
	safe_close_session(session);
	return 0;
}
