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

static void keygen(void)
{
	reply(status_of(tee_probe_keygen(s, out, out + 64, field[1].bytes)), 2);
	give(out, 64);
	give(out + 64, 64);
}

/* The verdict is an output, so that a refused signature is seen too. */
static void sign(void)
{
	int verdict = 0;

	reply(status_of(tee_probe_sign(s, out, &verdict, field[1].bytes,
				       field[2].bytes)),
	      2);
	give(&verdict, sizeof(verdict));
	give(out, 64);
}

static void verify(void)
{
	int verdict = 0;
	const int status = status_of(tee_probe_verify(
		s, &verdict, field[1].bytes, field[2].bytes, field[3].bytes));

	reply(status ? status : verdict, 0);
}

int main(void)
{
	if (tee_probe_open_session(&s))
		return 1;
	while (next_request()) {
		if (asks("seal") || asks("open")) {
			ccm();
		} else if (asks("keygen")) {
			keygen();
		} else if (asks("sign")) {
			sign();
		} else if (asks("verify")) {
			verify();
		} else {
			reply(status_of(digest()), 1);
			give(out, 32);
		}
	}
	tee_probe_close_session(s);
	return 0;
}
