/* Prints the globals and the stored key. With an argument it stores one. */
#include <carried.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	carried_session *session = NULL;
	carried_key_handle key = {0};
	int32_t state[4] = {0};
	int32_t shown[3] = {0};

	(void)argv;
	if (carried_open_session(&session) ||
	    (argc > 1 && (carried_make(session, &key) ||
			  carried_key_store(session, key, "one"))) ||
	    carried_step(session, state) ||
	    carried_key_load(session, &key, "one") ||
	    carried_show(session, shown, key))
		return 1;
	printf("%d %d %d %d, %d %d %d\n", state[0], state[1], state[2],
	       state[3], shown[0], shown[1], shown[2]);
	carried_close_session(session);
	return 0;
}
