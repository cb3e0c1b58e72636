/* usage: use_pinbox PIN...    The first PIN sets up a box that is not yet. */
#include <pinbox.h>
#include <stdio.h>
#include <string.h>

#define OVERHEAD 28

static pinbox_error round_trip(pinbox_session *session,
			       pinbox_unlocked_handle access)
{
	const uint8_t note[] = "the note";
	uint8_t sealed[sizeof(note) + OVERHEAD];
	uint8_t opened[sizeof(note)];
	pinbox_error error =
		pinbox_seal(session, sealed, access, note, sizeof(note));

	if (!error)
		error = pinbox_unseal(session, opened, access, sealed,
				      sizeof(note));
	if (error)
		return error;
	printf("unsealed %s", (const char *)opened);
	sealed[OVERHEAD] ^= 1;
	error = pinbox_unseal(session, opened, access, sealed, sizeof(note));
	printf(", %s a forgery", error ? "refused" : "accepted");
	return 0;
}

int main(int argc, char **argv)
{
	pinbox_session *session = NULL;
	pinbox_error error = pinbox_open_session(&session);

	for (int i = 1; i < argc && !error; i++) {
		const uint8_t *pin = (const uint8_t *)argv[i];
		pinbox_unlocked_handle access = {0};
		uint8_t tries = 0;

		if (i == 1 && !pinbox_set_up(session, pin, strlen(argv[i])))
			printf("set up\n");
		printf("%s: ", argv[i]);
		if (pinbox_unlock(session, &access, pin, strlen(argv[i]))) {
			printf("locked");
		} else {
			error = round_trip(session, access);
			pinbox_unlocked_close(session, access);
		}
		if (!error)
			error = pinbox_tries_left(session, &tries);
		printf("; tries left: %d\n", tries);
	}
	if (error)
		printf("%s\n", pinbox_strerror(error));
	pinbox_close_session(session);
	return error != 0;
}
