/* Runs the entry that is named, and prints its text or its error. */
#include <lengths.h>
#include <stdio.h>
#include <string.h>

static lengths_error run(lengths_session *session, const char *entry,
			 const char *text, char out[32])
{
	lengths_note_handle note = {0};
	lengths_error error = LENGTHS_OK;

	if (!strcmp(entry, "pin"))
		return lengths_pin(session, text, strlen(text));
	if (!strcmp(entry, "pinned"))
		return lengths_pinned(session, out, 1);
	if (!strcmp(entry, "jot")) {
		error = lengths_jot(session, &note, text, strlen(text));
		return error ? error : lengths_note_store(session, note, "one");
	}
	error = lengths_note_load(session, &note, "one");
	return error ? error : lengths_recall(session, out, note);
}

int main(int argc, char **argv)
{
	lengths_session *session = NULL;
	lengths_error error = lengths_open_session(&session);
	char out[32] = {0};

	if (!error)
		error = run(session, argv[1], argc > 2 ? argv[2] : "", out);
	puts(error ? lengths_error_name(error) : out);
	lengths_close_session(session);
	return 0;
}
