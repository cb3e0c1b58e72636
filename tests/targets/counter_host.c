/* Makes the calls that its argument's letters name, and prints the state. */
#include <counter.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	counter_session *session = NULL;
	counter_error error = counter_open_session(&session);
	uint32_t state[2] = {0};

	for (const char *at = argc > 1 ? argv[1] : ""; *at && !error; at++)
		error = *at == 'b' ? counter_bump(session)
				   : counter_lock(session);
	error = error ? error : counter_look(session, state);
	if (error)
		puts(counter_error_name(error));
	else
		printf("%u %u\n", state[0], state[1]);
	counter_close_session(session);
	return 0;
}
