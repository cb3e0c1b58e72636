/* Answers requests through the TA of tee.split. */
#include <tee_probe.h>

#include "../support/requests.h"

static tee_probe_session *s;
static uint8_t out[256 + 16];

static int status_of(tee_probe_error error)
{
	return error == TEE_PROBE_ERROR_FAILED ? tee_probe_last_status()
					       : (int)error;
}

static tee_probe_error digest(void)
{
	if (asks("hash"))
		return tee_probe_hash(s, out, BYTES(1));
	if (asks("mac"))
		return tee_probe_mac(s, out, BYTES(1));
	if (asks("lift"))
		return tee_probe_lift(s, out, field[1].bytes);
	if (asks("ecdh"))
		return tee_probe_ecdh(s, out, field[1].bytes, field[2].bytes);
	return tee_probe_unique(s, out, BYTES(1));
}

static void ccm(void)
{
	int verdict = 0;
	const int status = status_of(
		tee_probe_ccm(s, out, &verdict, asks("open"), field[1].bytes,
			      BYTES(2), BYTES(3), BYTES(4)));

	reply(status ? status : verdict, 2);
	give(out, field[3].size);
	give(out + 256, field[4].size);
}

int main(void)
{
	if (tee_probe_open_session(&s))
		return 1;
	while (next_request()) {
		if (asks("seal") || asks("open")) {
			ccm();
		} else {
			reply(status_of(digest()), 1);
			give(out, 32);
		}
	}
	tee_probe_close_session(s);
	return 0;
}
