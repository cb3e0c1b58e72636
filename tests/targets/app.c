/* Prints what the entries of widths.c give, or the names of their errors. */
#include <limits.h>
#include <stdio.h>
#include <widths.h>

static void show(widths_error error, long long value)
{
	if (error)
		printf("%s ",
		       widths_error_name(error) + sizeof("WIDTHS_ERROR"));
	else
		printf("%lld ", value);
}

int main(void)
{
	widths_session *session = NULL;
	widths_account_handle account;
	widths_tally tally = {0};
	size_t bits = 0;
	long total = 0;

	if (widths_open_session(&session) ||
	    widths_start(session, &account, -7) ||
	    widths_account_store(session, account, "kept") ||
	    widths_account_load(session, &account, "kept") ||
	    widths_account_delete(session, "kept"))
		return 1;

	widths_error error = widths_add(session, account, 2, &total);

	show(error, total);
	error = widths_read_tally(session, account, &tally);
	error = error ? error : widths_restart(session, &tally, &tally);
	show(error, tally.total);
	error = widths_measure(session, &bits, (const uint8_t *)"a b", 3);
	show(error, (long long)bits);
	/* The first is too much for a 32-bit TA of a 64-bit host, and the
	 * second's sum for the reverse. */
	error = widths_add(session, account, LONG_MAX, &total);
	show(error, total == LONG_MAX - 5);
	error = widths_add(session, account, 6, &total);
	show(error, total == LONG_MIN);
	widths_close_session(session);
	return 0;
}
