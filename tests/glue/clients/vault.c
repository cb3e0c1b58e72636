#include <unistd.h>
#include <vault.h>

#include "check.h"

#define NAME(text) (const uint8_t *)(text), strlen(text)
#define FAILS_WITH(status, call)                                               \
	CHECK((call) == VAULT_ERROR_FAILED && vault_last_status() == (status))

enum {
	LOCKED = 1,
	NOT_FOUND = -101,
	EXISTS = -102,
	BAD_NAME = -103
};

static vault_session *session;
static const uint8_t text[8] = "a note.";

static void append(const char *name, void *names)
{
	char *end = strchr(names, 0);

	(void)sprintf(end, "%s ", name);
}

static bool lists(vault_session *owner, const char *expected)
{
	char names[400] = "";

	return !vault_key_list(owner, append, names) &&
	       !strcmp(names, expected);
}

static vault_key_handle stored_key(const char *name, uint8_t version)
{
	vault_key_handle key = {0};

	CHECK(!vault_generate(session, &key, version));
	CHECK(!vault_key_store(session, key, name));
	return key;
}

static void round_trip(void)
{
	vault_key_handle key = stored_key("b \xc3\xa9/..", 1);
	vault_key_handle other = stored_key("a", 1);
	vault_key_handle loaded = {0};
	uint8_t before[8];
	uint8_t after[8];

	CHECK(vault_key_store(session, other, "b \xc3\xa9/..") ==
	      VAULT_ERROR_EXISTS);
	CHECK(lists(session, "a b \xc3\xa9/.. "));
	CHECK(!vault_key_load(session, &loaded, "b \xc3\xa9/.."));
	CHECK(!vault_key_delete(session, "b \xc3\xa9/.."));
	CHECK(!vault_fingerprint(session, before, key));
	CHECK(!vault_fingerprint(session, after, loaded));
	CHECK(!memcmp(before, after, 8));
	CHECK(!vault_key_delete(session, "a") && lists(session, ""));
	CHECK(vault_key_delete(session, "a") == VAULT_ERROR_NOT_FOUND);
	for (int i = 0; i <= VAULT_KEY_QUOTA; i++)
		CHECK(vault_key_load(session, &loaded, "a") ==
		      VAULT_ERROR_NOT_FOUND);
}

static void names(void)
{
	char name[VAULT_NAME_MAX + 2] = {0};
	vault_key_handle key = {0};

	memset(name, 'n', VAULT_NAME_MAX);
	stored_key(name, 0);
	CHECK(!vault_key_load(session, &key, name));
	CHECK(!vault_key_delete(session, name));
	name[VAULT_NAME_MAX] = 'n';
	CHECK(vault_key_store(session, key, name) == VAULT_ERROR_ARGUMENT);
	CHECK(vault_key_store(session, key, "") == VAULT_ERROR_ARGUMENT);
	CHECK(vault_key_store(session, key, NULL) == VAULT_ERROR_ARGUMENT);
}

static void refused_by_restore(void)
{
	vault_key_handle key = {0};

	stored_key("new", 2);
	CHECK(vault_key_load(session, &key, "new") == VAULT_ERROR_CORRUPT);
	CHECK(!key.id && !vault_key_delete(session, "new"));
}

static void in_order(const char *name, void *count)
{
	CHECK(strtol(name, NULL, 10) == (*(int *)count)++);
	CHECK(!vault_key_delete(session, name));
}

static void long_list(void)
{
	vault_key_handle key = stored_key("00", 1);
	char name[3];
	int count = 0;

	for (int i = 32; i > 0; i--) {
		(void)sprintf(name, "%02d", i);
		CHECK(!vault_key_store(session, key, name));
	}
	CHECK(!vault_key_list(session, in_order, &count) && count == 33);
}

static void identities(void)
{
	vault_session *others[3] = {NULL};
	vault_key_handle key = stored_key("mine", 1);

	CHECK(!vault_open_session_as(&others[0], VAULT_LOGIN_PUBLIC, 0));
	CHECK(!vault_open_session_as(&others[1], VAULT_LOGIN_GROUP, 0));
	CHECK(!seteuid(1000) && !vault_open_session(&others[2]));
	for (size_t i = 0; i < 3; i++) {
		CHECK(lists(others[i], ""));
		CHECK(vault_key_load(others[i], &key, "mine") ==
		      VAULT_ERROR_NOT_FOUND);
		CHECK(vault_key_delete(others[i], "mine") ==
		      VAULT_ERROR_NOT_FOUND);
		CHECK(vault_lock(others[i]) == VAULT_ERROR_DENIED);
		CHECK(vault_pin(others[i], NAME("x"), text) ==
		      VAULT_ERROR_DENIED);
		vault_close_session(others[i]);
	}
	CHECK(lists(session, "mine "));
}

static void operators(void)
{
	vault_session *member = NULL;

	CHECK(vault_pin(session, NAME("x"), text) == VAULT_ERROR_DENIED);
	CHECK(!vault_open_session_as(&member, VAULT_LOGIN_GROUP, 50));
	CHECK(!vault_pin(member, NAME("x"), text));
	CHECK(vault_lock(member) == VAULT_ERROR_DENIED);
	vault_close_session(member);
	CHECK(vault_open_session_as(&member, VAULT_LOGIN_GROUP, 51) && !member);
}

static void notes(void)
{
	const char *too_long = "12345678901234567890123456789012345678901";
	vault_note_handle note = {0};
	uint8_t found[40] = {0};
	size_t size = 0;

	FAILS_WITH(NOT_FOUND, vault_find(session, &note, found, NAME("peer")));
	CHECK(!vault_pin(session, NAME("peer"), text));
	FAILS_WITH(EXISTS, vault_pin(session, NAME("peer"), text));
	FAILS_WITH(BAD_NAME, vault_pin(session, NAME(too_long), text));
	FAILS_WITH(BAD_NAME, vault_pin(session, NULL, 0, text));
	CHECK(!vault_find(session, &note, found, NAME("peer")));
	CHECK(!memcmp(found, text, 8));
	CHECK(!vault_pinned(session, found, &size, 0));
	CHECK(size == 4 && !memcmp(found, "peer", 4));
	FAILS_WITH(NOT_FOUND, vault_pinned(session, found, &size, 1));

	/* A client's own objects of that kind and name are others. */
	CHECK(vault_note_delete(session, "peer") == VAULT_ERROR_NOT_FOUND);
	CHECK(!vault_note_store(session, note, "mine"));
	FAILS_WITH(NOT_FOUND, vault_find(session, &note, found, NAME("mine")));
	CHECK(!vault_unpin(session, NAME("peer")));
	FAILS_WITH(NOT_FOUND, vault_unpin(session, NAME("peer")));
}

static void lock(void)
{
	CHECK(!vault_pin(session, NAME("peer"), text) && !vault_lock(session));
}

static void still_locked(void)
{
	vault_note_handle note = {0};
	uint8_t found[8];

	FAILS_WITH(LOCKED, vault_pin(session, NAME("other"), text));
	FAILS_WITH(LOCKED, vault_unpin(session, NAME("peer")));
	CHECK(!vault_find(session, &note, found, NAME("peer")));
}

static void serial(void)
{
	uint64_t number = 0;

	CHECK(!vault_next_serial(session, &number));
	printf("%d\n", (int)number);
}

static void store_one(void)
{
	stored_key("one", 1);
}

static void load_one(void)
{
	vault_key_handle key = {0};

	puts(vault_error_name(vault_key_load(session, &key, "one")));
}

static void wait_for_test(void)
{
	CHECK(puts("waiting") >= 0 && !fflush(stdout) && getchar() == '\n');
}

/* The test fills storage at the first wait, and frees it at the second. */
static void storage_lost(void)
{
	vault_key_handle key = {0};
	uint64_t number = 0;

	CHECK(!vault_next_serial(session, &number) && number == 1);
	wait_for_test();
	CHECK(vault_next_serial(session, &number) == VAULT_ERROR_STORAGE);
	CHECK(number == 1);
	CHECK(vault_generate(session, &key, 0) == VAULT_ERROR_STORAGE);
	wait_for_test();
	CHECK(!vault_generate(session, &key, 0));
}

int main(int argc, char **argv)
{
	static const struct test_case cases[] = {
		CASE(round_trip),
		CASE(names),
		CASE(refused_by_restore),
		CASE(long_list),
		CASE(identities),
		CASE(operators),
		CASE(notes),
		CASE(lock),
		CASE(still_locked),
		CASE(serial),
		CASE(storage_lost),
		CASE(store_one),
		CASE(load_one),
		{0},
	};

	for (int i = 1; i < argc; i++) {
		CHECK(!vault_open_session(&session));
		run_case(cases, argv[i]);
		vault_close_session(session);
	}
	return 0;
}
