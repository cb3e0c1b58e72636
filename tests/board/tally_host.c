/* usage: tally_host echo STATUS | tally_host die | tally_host hang */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tally.h>
#include <unistd.h>

static void count(tally_session *session)
{
	uint32_t calls = 0;
	tally_error error = tally_count_call(session, &calls);

	fprintf(stderr, "%s %u\n", tally_error_name(error), calls);
}

int main(int argc, char **argv)
{
	tally_session *session = NULL;

	if (argc < 2 || tally_open_session(&session))
		return 99;
	count(session);
	count(session);
	if (!strcmp(argv[1], "hang"))
		pause();
	if (!strcmp(argv[1], "die")) {
		fprintf(stderr, "%s\n",
			tally_error_name(tally_die(session, 1)));
		count(session);
	}
	tally_close_session(session);
	if (tally_open_session(&session))
		return 99;
	count(session);
	tally_close_session(session);
	for (int byte = getchar(); byte != EOF; byte = getchar())
		putchar(byte);
	return argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
