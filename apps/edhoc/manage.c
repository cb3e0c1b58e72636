/* The commands that manage identities and pinned peers. */
#include <split_store.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/arguments.h"
#include "commands.h"
#include "formats.h"
#include "service.h"

static uint8_t private_key[PRIVATE_KEY_MAX];

static void print(const char *text)
{
	write_output(text, strlen(text));
}

static void store(edhoc_identity_handle handle, const char *name)
{
	edhoc_error error = edhoc_identity_store(session(), handle, name);

	if (error == EDHOC_ERROR_EXISTS)
		fail(FAILED, "an identity named `%s` already exists", name);
	check(error);
}

void run_keygen(void)
{
	const char *name = checked_name(options.words[0]);
	size_t subject_size = strlen(options.subject);
	struct identity own = {0};
	edhoc_error error = EDHOC_OK;

	if (!options.kid.size)
		fail(BAD_INPUT, "keygen needs --kid, by which peers will know "
				"this identity");
	if (subject_size > EDHOC_SUBJECT_MAX)
		fail(BAD_INPUT, "--subject has more than %d bytes",
		     EDHOC_SUBJECT_MAX);
	open_output(options.out, false);
	error = edhoc_generate_identity(
		session(), &own.handle,
		options.kind ? options.kind : EDHOC_MLKEM512, options.kid.bytes,
		options.kid.size, (const uint8_t *)options.subject,
		subject_size);
	if (status_of(error) == EDHOC_BAD_ARGUMENT)
		fail(BAD_INPUT, "--subject is not UTF-8");
	check(error);
	own = describe_identity(own.handle);
	store(own.handle, name);
	write_credential((struct bytes){own.credential, own.size});
}

static void wipe_private_key(void)
{
	explicit_bzero(private_key, sizeof(private_key));
}

void run_import(void)
{
	const char *name = checked_name(options.words[0]);
	uint8_t credential[EDHOC_CREDENTIAL_MAX];
	edhoc_identity_handle handle = {0};
	edhoc_error error = EDHOC_OK;
	size_t key_size = 0;
	size_t size = 0;

	if (!options.key)
		fail(BAD_INPUT, "import needs --key");
	if (!strcmp(options.key, "-") &&
	    (!options.in || !strcmp(options.in, "-")))
		fail(BAD_INPUT, "only one input can be standard input");
	atexit(wipe_private_key);
	size = read_credential(credential, options.in);
	key_size = read_private_key(private_key, options.key);
	error = edhoc_import_identity(session(), &handle, credential, size,
				      private_key, key_size);
	if (status_of(error) == EDHOC_BAD_KEY)
		fail(BAD_INPUT, "the key is not the credential's: a P-256 "
				"scalar has 32 bytes, and an ML-KEM seed 64");
	check(error);
	store(handle, name);
}

void run_credential(void)
{
	struct identity own = load_identity(options.words[0]);

	open_output(options.out, false);
	write_credential((struct bytes){own.credential, own.size});
}

/* Another program may have stored a name that would drive the terminal. */
static void print_name(const char *name, void *context)
{
	(void)context;
	for (; *name; name++)
		write_output(is_control(*name) ? "?" : name, 1);
	print("\n");
}

/* False past the last. */
static bool find_pin(uint32_t *kind, edhoc_identifier *kid, size_t index)
{
	size_t size = 0;
	edhoc_error error =
		edhoc_list_pinned(session(), kind, kid->bytes, &size, index);

	if (status_of(error) == SPLIT_STORE_NOT_FOUND)
		return false;
	check(error);
	kid->size = size;
	return true;
}

void run_list(void)
{
	edhoc_identifier kid = {0};
	uint32_t kind = 0;

	if (!options.pinned)
		check(edhoc_identity_list(session(), print_name, NULL));
	for (size_t i = 0; options.pinned && find_pin(&kind, &kid, i); i++) {
		print(ID_TEXT(kid));
		print(" ");
		print(name_of(kinds, (int)kind));
		print("\n");
	}
}

void run_delete(void)
{
	const char *name = checked_name(options.words[0]);
	edhoc_error error = edhoc_identity_delete(session(), name);

	if (error == EDHOC_ERROR_NOT_FOUND)
		fail(FAILED, "this user has no identity named `%s`", name);
	check(error);
}

void run_pin(void)
{
	uint8_t credential[EDHOC_CREDENTIAL_MAX];
	size_t size = read_credential(credential, options.in);

	check(edhoc_pin(session(), credential, size));
}

/* The kind of the one pin that has this kid, or zero. */
static uint32_t only_kind(const edhoc_identifier *wanted)
{
	edhoc_identifier kid = {0};
	uint32_t found = 0;
	uint32_t kind = 0;

	for (size_t i = 0; find_pin(&kind, &kid, i); i++) {
		if (!same_id(&kid, wanted))
			continue;
		if (found)
			fail(BAD_INPUT,
			     "two credentials have the kid %s: give --kind",
			     ID_TEXT(kid));
		found = kind;
	}
	return found;
}

void run_unpin(void)
{
	edhoc_identifier kid = parse_identifier("the kid", options.words[0]);
	uint32_t kind = options.kind ? (uint32_t)options.kind : only_kind(&kid);
	edhoc_error error = edhoc_unpin(session(), kind, kid.bytes, kid.size);

	if (status_of(error) == SPLIT_STORE_NOT_FOUND)
		fail(FAILED, "no such credential is pinned with the kid %s",
		     ID_TEXT(kid));
	check(error);
}

static bool is_locked(void)
{
	bool locked = false;

	check(edhoc_is_locked(session(), &locked));
	return locked;
}

void run_lock(void)
{
	edhoc_identifier kid = {0};
	uint32_t kind = 0;

	if (!options.no_peers && !is_locked() && !find_pin(&kind, &kid, 0))
		fail(FAILED,
		     "nothing is pinned, so after the lock no handshake could "
		     "succeed: pin a peer, or confirm with --no-peers");
	check(edhoc_lock(session()));
}

void run_status(void)
{
	print(is_locked() ? "locked\n" : "unlocked\n");
}

void run_reset(void)
{
	edhoc_session *opened = NULL;
	edhoc_error error = edhoc_open_session(&opened);

	edhoc_close_session(opened);
	if (!error)
		fail(FAILED, "the state is not lost, so nothing was reset");
	if (error != EDHOC_ERROR_STATE_LOST)
		check(error);
	if (!options.delete_all)
		fail(FAILED, "a reset deletes every user's identities, the "
			     "pins and the lock: restore a backup, or confirm "
			     "with --delete-all");
	check(edhoc_reset_lost_state());
}
