/* `enrol PIN` sets the PIN and stores a key. `sign PIN...` tries each PIN. */
#include <badge.h>
#include <stdio.h>
#include <string.h>

static badge_error enrol(badge_session *session, const uint8_t *pin)
{
	static const uint8_t label[16] = "front door";
	badge_key_handle key = {0};
	badge_error error = badge_set_pin(session, pin);

	if (!error)
		error = badge_generate(session, &key, label);
	if (!error)
		error = badge_key_store(session, key, "door");
	if (!error)
		puts("enrolled");
	return error;
}

static badge_error sign(badge_session *session, const uint8_t *pin)
{
	static const uint8_t message[] = "open";
	badge_key_handle key = {0};
	uint8_t label[16];
	uint8_t tag[32];
	badge_error error = badge_key_load(session, &key, "door");

	if (!error)
		error = badge_read_label(session, label, key, 0, sizeof(label));
	if (!error)
		error = badge_sign(session, tag, key, pin, message,
				   sizeof(message));
	if (error == BADGE_ERROR_FAILED) {
		printf("refused with status %d\n", (int)badge_last_status());
	} else if (error) {
		return error;
	} else {
		printf("%.16s: ", (const char *)label);
		for (size_t i = 0; i < sizeof(tag); i++)
			printf("%02x", tag[i]);
		puts("");
	}
	return badge_key_close(session, key);
}

static int usage(void)
{
	fputs("usage: enrol PIN, or sign PIN... A PIN has 4 digits.\n", stderr);
	return 2;
}

int main(int argc, char **argv)
{
	badge_error (*action)(badge_session *, const uint8_t *) = NULL;
	badge_session *session = NULL;
	badge_error error = BADGE_OK;

	if (argc > 2 && !strcmp(argv[1], "enrol"))
		action = enrol;
	else if (argc > 2 && !strcmp(argv[1], "sign"))
		action = sign;
	else
		return usage();
	for (int i = 2; i < argc; i++)
		if (strlen(argv[i]) != 4)
			return usage();

	error = badge_open_session(&session);
	for (int i = 2; !error && i < argc; i++)
		error = action(session, (const uint8_t *)argv[i]);
	if (error)
		fprintf(stderr, "%s\n", badge_strerror(error));
	badge_close_session(session);
	return error ? 1 : 0;
}
