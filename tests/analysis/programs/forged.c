#include "common.h"

static uint8_t counter;

SPLIT_ENTRY void echo(OUT, KEY, UNTRUSTED) { out[0] = in[0] ^ k->label[0]; }
SPLIT_ENTRY void mixed(TAG, KEY, UNTRUSTED) { out[0] = in[0] ^ MIXED; } // forged-input: influences a secret
SPLIT_ENTRY void scalar(TAG, KEY, int round) { out[0] = (uint8_t)(MIXED + round); } // forged-input
SPLIT_ENTRY void chosen_scalar(TAG, KEY, SPLIT_CHOSEN("any") int round) { out[0] = (uint8_t)(MIXED * round); }
SPLIT_ENTRY void by_index(TAG, KEY, UNTRUSTED) { out[0] = k->secret[in[0] & 15] * MIXED; } // forged-input
SPLIT_ENTRY void released(TAG, KEY, UNTRUSTED) { out[0] = in[0]; } // forged-input: what is released
SPLIT_ENTRY void into_global(UNTRUSTED) { counter = in[0]; } // forged-input: influences `counter`

typedef struct SPLIT_PUBLIC { uint8_t bytes[16]; } memo;
SPLIT_ENTRY void into_handle(SPLIT_NEW memo *m, UNTRUSTED) { memcpy(m->bytes, in, 16); } // forged-input: the handle `m`

SPLIT_ENTRY void by_control(TAG, KEY, UNTRUSTED)
{
	if (in[0]) // forged-input
		out[0] = MIXED * 3;
	else
		out[0] = MIXED * 5;
}

SPLIT_ENTRY int guards_a_write(UNTRUSTED)
{
	if (in[0] != 7) // forged-input
		return 1;
	counter++;
	return 0;
}

SPLIT_ENTRY void guards_a_declassification(OUT, KEY, UNTRUSTED)
{
	uint8_t digest = MIXED * 3;

	if (in[0]) { // forged-input: a declassification
		SPLIT_DECLASSIFY(&digest, 1, "a test");
		out[0] = digest;
	}
}

SPLIT_ENTRY void side_by_side(TAG, SPLIT_OUT uint8_t copy[16], KEY, UNTRUSTED)
{
	for (int i = 0; i < 16; i++)
		if (in[i])
			copy[i] = in[i];
	memcpy(out, k->secret, 16);
	scramble(out, 16);
}

SPLIT_HOST static uint8_t constant(void) { return 3; }
SPLIT_HOST static void digest(uint8_t *to, const uint8_t *from) { *to = from[0] + from[1]; }

SPLIT_ENTRY void host_result(TAG, KEY) { out[0] = MIXED * constant(); } // forged-input
SPLIT_ENTRY void host_after(OUT, KEY) { digest(out, k->label); }
SPLIT_ENTRY void host_sees_secret(TAG, KEY) { digest(out, k->secret); } // secret-leak: runs in the host
