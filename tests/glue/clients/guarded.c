/* Turns the dials of services/guarded.c until its guards fail. */
#include <guarded.h>
#include <malloc.h>

#include "check.h"

int main(void)
{
	guarded_session *session = NULL;
	guarded_tray_handle tray = {0};
	guarded_tray_handle other = {0};
	uint8_t out[8] = {0};
	size_t used = 0;

	CHECK(!guarded_open_session(&session));
	CHECK(!guarded_make(session, &tray));
	CHECK(!guarded_row(session, out, tray, 2, 4, 1));
	CHECK(!memcmp(out, "efgh", 4));

	/* The index is computed once, so the dial moves by one. */
	for (int i = 0; i < 8; i++)
		CHECK(!guarded_peek(session, out, tray) && out[0] == 'a' + i);
	memset(out, '?', 8);
	CHECK(guarded_peek(session, out, tray) == GUARDED_ERROR_BOUNDS);
	CHECK(!memcmp(out, "????????", 8));

	/* More of these fail than the quota has room for. */
	for (int i = 0; i < 3; i++)
		CHECK(guarded_make_marked(session, &other) ==
			      GUARDED_ERROR_BOUNDS &&
		      !other.id);

	/* A handle that was only read is still open, and a written one not. */
	CHECK(guarded_poke(session, tray) == GUARDED_ERROR_BOUNDS);
	CHECK(guarded_tray_close(session, tray) == GUARDED_ERROR_HANDLE);

	for (int i = 0; i < 8; i++)
		CHECK(!guarded_in_host(NULL, out));
	memset(out, '?', 8);
	CHECK(guarded_in_host(NULL, out) == GUARDED_ERROR_BOUNDS);
	for (int i = 0; i < 3; i++)
		CHECK(guarded_make_and_mark(session, &other, out) ==
			      GUARDED_ERROR_BOUNDS &&
		      !other.id);
	CHECK(!memcmp(out, "????????", 8));
	CHECK(!guarded_make(session, &tray) && !guarded_make(session, &other));

	/* Neither heap keeps what such a call has allocated. */
	used = mallinfo2().uordblks;
	for (int i = 0; i < 50; i++) {
		CHECK(guarded_borrow_in_ta(session, out) ==
		      GUARDED_ERROR_BOUNDS);
		CHECK(guarded_borrow_in_host(NULL, out) ==
		      GUARDED_ERROR_BOUNDS);
	}
	CHECK(mallinfo2().uordblks < used + 50000);

	CHECK(guarded_count(session) == GUARDED_ERROR_DEAD);
	guarded_close_session(session);
	return 0;
}
