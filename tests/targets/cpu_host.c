/* Prints how the host's entry and a new session end, and what two calls see. */
#include <cpu.h>
#include <stdio.h>

int main(void)
{
	cpu_session *session = NULL;
	uint32_t seen = 0;

	printf("%s ", cpu_error_name(cpu_twice(NULL, &seen, 1)));
	printf("%s", cpu_error_name(cpu_open_session(&session)));
	for (int i = 0; session && i < 2 && !cpu_look(session, &seen); i++)
		printf(" %u", seen);
	cpu_close_session(session);
	return 0;
}
