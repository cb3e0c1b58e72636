/* Answers requests through the TA of tee.split. */
#include <tee_probe.h>

#include "requests.h"

int main(void)
{
	tee_probe_session *s = NULL;
	uint8_t out[32] = {0};

	if (tee_probe_open_session(&s))
		return 1;
	while (next_request()) {
		tee_probe_error error =
			asks("hash")  ? tee_probe_hash(s, out, BYTES(1))
			: asks("mac") ? tee_probe_mac(s, out, BYTES(1))
				      : tee_probe_unique(s, out, BYTES(1));

		reply(error == TEE_PROBE_ERROR_FAILED ? tee_probe_last_status()
						      : (int)error,
		      1);
		give(out, sizeof(out));
	}
	tee_probe_close_session(s);
	return 0;
}
