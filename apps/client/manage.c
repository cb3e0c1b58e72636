/* The session, and the commands that manage keys and pinned peers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../services/keys/keys.h"
#include "../../src/hpke/hpke.h"
#include "../common/arguments.h"
#include "commands.h"

#define INVALID_KEY 1 /* the status of every KEM */

static API(session) * opened;

static void close_session(void)
{
	API(close_session)(opened);
}

API(session) * session(void)
{
	if (!opened) {
		check(API(open_session_as)(&opened,
					   options.by_group
						   ? CONSTANT(LOGIN_GROUP)
						   : CONSTANT(LOGIN_USER),
					   options.group));
		atexit(close_session);
	}
	return opened;
}

__attribute__((noreturn)) static void explain_status(int status)
{
	if (own_status(status))
		fail(FAILED, "%s", own_status(status));
	switch (status) {
	case INVALID_KEY:
		fail(BAD_INPUT,
		     "the public key fails the modulus check of FIPS 203");
	case SERVICE_LOCKED:
		fail(FAILED,
		     "the service is locked: pins cannot change, keys "
		     "cannot be imported, and only pinned peers can be used");
	case SPLIT_STORE_NOT_FOUND:
		fail(FAILED, "no peer is pinned as `%s`", options.name);
	case SPLIT_STORE_EXISTS:
		fail(FAILED, "a peer is already pinned as `%s`", options.name);
	case SPLIT_STORE_CORRUPT:
	case SPLIT_STORE_UNAVAILABLE:
		fail(FAILED, "secure storage is damaged, full or unavailable");
	case SPLIT_TEE_FORGED:
		fail(FAILED,
		     "cannot decrypt: the message is damaged or cut short, "
		     "or has another key, " AGREED_OPTIONS);
	default:
		fail(FAILED, "the TA failed with status %d", status);
	}
}

void check(API(error) error)
{
	if (error == CONSTANT(ERROR_FAILED))
		explain_status(API(last_status)());
	if (error == CONSTANT(ERROR_NOT_FOUND))
		fail(FAILED, "this %s has no key named `%s`",
		     options.by_group ? "group" : "user", options.name);
	if (error == CONSTANT(ERROR_EXISTS))
		fail(FAILED, "a key named `%s` already exists", options.name);
	if (error == CONSTANT(ERROR_STATE_LOST))
		fail(FAILED, "%s (see `" PROGRAM " reset`)",
		     API(strerror)(error));
	if (error)
		fail(FAILED, "%s", API(strerror)(error));
}

static const uint8_t *name_bytes(void)
{
	return (const uint8_t *)options.name;
}

API(key_handle) load_key(void)
{
	API(key_handle) key = {0};

	check(API(key_load)(session(), &key, options.name));
	return key;
}

API(peer_handle) find_pinned(void)
{
	API(peer_handle) peer = {0};

	check(API(find_pinned)(session(), &peer, name_bytes(),
			       strlen(options.name)));
	return peer;
}

/* Another client may have stored a name that would drive the terminal. */
static void print_name(const uint8_t *name, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		char escaped[sizeof("\\xff")];

		if (!is_control(name[i]))
			write_output(&name[i], 1);
		else
			write_output(escaped, snprintf(escaped, sizeof(escaped),
						       "\\x%02x", name[i]));
	}
	write_output("\n", 1);
}

static void print_key_name(const char *name, void *context)
{
	(void)context;
	print_name((const uint8_t *)name, strlen(name));
}

/* False if there are no more than `index` pinned peers. */
static bool name_pinned(uint8_t name[SPLIT_NAME_MAX], size_t *size,
			size_t index)
{
	API(error) error = CONSTANT(OK);

	*size = SPLIT_NAME_MAX;
	error = API(list_pinned)(session(), name, size, index);
	if (error == CONSTANT(ERROR_FAILED) &&
	    API(last_status)() == SPLIT_STORE_NOT_FOUND)
		return false;
	check(error);
	return true;
}

void run_list(void)
{
	uint8_t name[SPLIT_NAME_MAX];
	size_t size = 0;

	if (!options.pinned)
		check(API(key_list)(session(), print_key_name, NULL));
	for (size_t i = 0; options.pinned && name_pinned(name, &size, i); i++)
		print_name(name, size);
}

void run_delete(void)
{
	check(API(key_delete)(session(), options.name));
}

void run_pubkey(void)
{
	uint8_t ek[KEM_PUBLIC_KEY_BYTES];

	open_output(options.out, false);
	if (options.pinned)
		check(API(peer_public_key)(session(), ek, find_pinned()));
	else
		check(API(public_key)(session(), ek, load_key()));
	write_public_key(ek);
}

void run_pin(void)
{
	uint8_t ek[KEM_PUBLIC_KEY_BYTES];

	read_public_key(options.in, ek);
	check(API(pin)(session(), name_bytes(), strlen(options.name), ek));
}

void run_unpin(void)
{
	check(API(unpin)(session(), name_bytes(), strlen(options.name)));
}

static bool is_locked(void)
{
	bool locked = false;

	check(API(is_locked)(session(), &locked));
	return locked;
}

void run_lock(void)
{
	uint8_t name[SPLIT_NAME_MAX];
	size_t size = 0;

	if (!options.no_peers && !is_locked() && !name_pinned(name, &size, 0))
		fail(FAILED,
		     "nothing is pinned, so after the lock this device could "
		     "never encrypt: pin a peer, " OR_AN_AUTHORITY
		     "or confirm with --no-peers");
	check(API(lock)(session()));
}

void run_status(void)
{
	const char *state = is_locked() ? "locked\n" : "unlocked\n";
	bool resists = false;

	write_output(state, strlen(state));
	/* Scripts compare the output, so this goes beside it. An older TA
	 * cannot say. */
	if (!API(resists_rollback)(session(), &resists))
		(void)fputs(
			resists ? "storage: the core protects it against "
				  "rollback\n"
				: "storage: not protected against rollback; "
				  "old files would undo the lock\n",
			stderr);
}

void run_reset(void)
{
	API(error) error = API(open_session)(&opened);

	close_session();
	if (!error)
		fail(FAILED, "the state is not lost, so nothing was reset");
	if (error != CONSTANT(ERROR_STATE_LOST))
		check(error);
	if (!options.delete_all)
		fail(FAILED,
		     "a reset deletes every user's keys, the pins and the "
		     "lock: restore a backup, or confirm with --delete-all");
	check(API(reset_lost_state)());
}
