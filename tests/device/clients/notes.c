/* Prints each note that is named, or else stores it, and then lists them. */
#include <notes.h>
#include <stdio.h>
#include <string.h>

static void print(const char *name, void *context)
{
	(void)context;
	puts(name);
}

int main(int argc, char **argv)
{
	notes_session *session = NULL;
	notes_error error = notes_open_session(&session);

	for (int i = 1; !error && i < argc; i++) {
		notes_note_handle note = {0};
		notes_error missing = notes_note_load(session, &note, argv[i]);
		char text = 0;

		if (missing) {
			puts(notes_error_name(missing) +
			     strlen("NOTES_ERROR_"));
			error = notes_jot(session, &note, argv[i][0]);
			error = error ? error
				      : notes_note_store(session, note,
							 argv[i]);
		} else {
			error = notes_recall(session, note, &text);
			printf("%d\n", text);
		}
	}
	error = error ? error : notes_note_list(session, print, NULL);
	notes_close_session(session);
	return error != NOTES_OK;
}
