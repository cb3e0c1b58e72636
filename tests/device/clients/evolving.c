/* With an argument it stores one of each kind. Then it prints what loads. */
#include <evolving.h>
#include <stdio.h>

#ifndef LAST
#define LAST before
#endif

#define VISIT_(kind)                                                           \
	do {                                                                   \
		evolving_##kind##_handle o;                                    \
		evolving_error error = EVOLVING_OK;                            \
		if (stores && !evolving_make_##kind(session, &o))              \
			evolving_##kind##_store(session, o, "x");              \
		error = evolving_##kind##_load(session, &o, "x");              \
		show(#kind, error ? error                                      \
				  : evolving_read_##kind(session, o, &value)); \
	} while (0)
#define VISIT(kind) VISIT_(kind)

static int64_t value;

static void show(const char *name, evolving_error error)
{
	if (error)
		printf("%s %s\n", name, evolving_error_name(error));
	else
		printf("%s %lld\n", name, (long long)value);
}

int main(int argc, char **argv)
{
	evolving_session *session = NULL;
	evolving_error opened = evolving_open_session(&session);
	bool stores = argc > 1 && argv[1][0] == 's';

	if (!opened && argc > 1)
		evolving_set(session);
	show("globals", opened ? opened : evolving_get(session, &value));
	if (opened)
		return 0;
	VISIT(widened);
	VISIT(renamed);
	VISIT(gone);
	VISIT(narrowed);
	VISIT(exposed);
	VISIT(mixed);
	VISIT(shifted);
	VISIT(unset);
	VISIT(grown);
	VISIT(reordered);
	VISIT(extended);
	VISIT(migrated);
	VISIT(straddled);
	VISIT(bared);
	VISIT(vouched);
	VISIT(LAST);
	evolving_close_session(session);
	return 0;
}
